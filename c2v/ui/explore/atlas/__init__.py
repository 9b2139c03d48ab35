"""Explore's atlas. `shared.js` moves the map, and `view.js` draws it."""
