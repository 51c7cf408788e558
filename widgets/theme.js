// Outside JupyterLab, the theme is the device's.
export function followTheme() {
  const darkness = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (document.body.dataset.jpThemeLight = String(!darkness.matches));
  darkness.addEventListener("change", follow);
  follow();
}
