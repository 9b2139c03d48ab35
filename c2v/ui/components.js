// Ends each component's script.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function part(parent, tag) {
  return parent.querySelector(tag) ?? add(parent, tag);
}

export default function (mount) {
  const { parentElement: root, data: [data, stamp] } = mount;
  if (stamp < root.stamp) return; // while a script loads, older data can come after newer
  root.stamp = stamp;
  const say = (message) => {
    root.messages = [...(root.messages ?? []), { id: Math.random(), ...message }];
    mount.setStateValue("messages", root.messages);
  };
  return mounted({ ...mount, data, say });
}
