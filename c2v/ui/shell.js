// On a narrow screen the menu covers the page, so choosing a page closes it.
export default function () {
  document.onclick = ({ target }) => {
    if (!target.closest('[data-testid="stSidebarNavLink"]')) return;
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  };
}
