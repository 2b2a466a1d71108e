// Diagrams: enlarging one, and singling out the arrows of a box.
(() => {
  function enlarge(button) {
    const figure = button.closest(".repoplan-diagram");
    const dialog = document.createElement("dialog");
    const close = Object.assign(document.createElement("button"), { type: "button", textContent: "Close" });
    dialog.setAttribute("aria-label", figure.querySelector("svg").getAttribute("aria-label"));
    dialog.append(close, figure.querySelector(".repoplan-canvas").cloneNode(true));
    dialog.addEventListener("click", ({ target }) => {
      if (target === close || target === dialog) dialog.close();
    });
    dialog.addEventListener("close", () => dialog.remove());
    figure.append(dialog);
    dialog.showModal();
    centre(dialog.lastChild);
  }

  // Layers spread from the middle, while a sequence starts at the left.
  function centre(canvas) {
    if (!canvas.closest(".repoplan-sequence")) canvas.scrollLeft = (canvas.scrollWidth - canvas.clientWidth) / 2;
  }

  function singleOut({ type, target }) {
    const box = target.closest?.(".repoplan-box");
    if (!box) return;
    const entered = type === "pointerover" || type === "focusin";
    for (const arrow of box.closest("svg").querySelectorAll(".repoplan-arrow")) {
      const related = [arrow.dataset.from, arrow.dataset.to].includes(box.dataset.box);
      arrow.classList.toggle("repoplan-unrelated", entered && !related);
    }
  }

  function prepare() {
    for (const button of document.querySelectorAll(".repoplan-enlarge")) button.hidden = false;
    document.querySelectorAll(".repoplan-canvas").forEach(centre);
  }

  for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) document.addEventListener(type, singleOut);
  document.addEventListener("click", ({ target }) => {
    if (target.matches?.(".repoplan-enlarge")) enlarge(target);
  });
  repoplanNavigation.onPage(prepare);
})();
