// On a narrow screen the menu covers the page, so choosing a page closes it.
function mounted() {
  document.onclick = ({ target }) => {
    if (!target.closest('[data-testid="stSidebarNavLink"]')) return;
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  };
}
