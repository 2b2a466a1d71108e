// Tells the other scripts when the reader arrives somewhere.
// Material's instant navigation swaps pages without loading them, so the browser's own events are not enough.
window.repoplanNavigation = (() => {
  function whenReady(callback) {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", callback);
    else callback();
  }

  // Calls back for this page, and for each page that takes its place.
  function onPage(callback) {
    whenReady(() => (window.document$ ? window.document$.subscribe(() => callback()) : callback()));
  }

  // Calls back for each page, and for each move to another fragment of the page.
  function onAddress(callback) {
    let shownPath;
    // The browser and the theme scroll first, or they would undo what the callback does.
    function afterScrolling() {
      // On a phone, Material locks the page under its search, and scrolls back when it lifts the lock.
      const isBusy = document.readyState !== "complete" || document.body.hasAttribute("data-md-scrolllock");
      if (isBusy) setTimeout(afterScrolling, 50);
      else setTimeout(callback);
    }
    onPage(() => {
      shownPath = location.pathname;
      afterScrolling();
    });
    addEventListener("hashchange", afterScrolling);
    whenReady(() => window.location$?.subscribe(({ pathname }) => pathname === shownPath && afterScrolling()));
  }

  return { onPage, onAddress };
})();
