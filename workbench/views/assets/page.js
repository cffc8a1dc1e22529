// Connects the reader's keys and clicks to the other scripts, and starts the page.

let isUsingPointer = false;

function onKey(event) {
  isUsingPointer = false;
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const keys = { n: () => stepPhrase(1), p: () => stepPhrase(-1), f: () => toggle.click(), k: playOrPause };
  if (!nav.matches(":popover-open")) keys.Escape = () => chosen && go("");
  if (toggle.checked && event.target !== player) {
    Object.assign(keys, { ArrowLeft: () => stepFiring(-1), ArrowRight: () => stepFiring(1) });
  }
  if (!keys[event.key]) return yieldScroll();
  event.preventDefault();
  if (event.target === labelMenu) focusText();
  keys[event.key]();
}

function onOutlineClick(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (nav.matches(":popover-open")) nav.hidePopover();
  go(link.matches(".topic") ? `#p${parseInt(link.dataset.phrases)}` : link.hash);
  playFrom(cursor);
}

function onTextClick({ target }) {
  if (!getSelection().isCollapsed) return;
  if (target.matches(".time")) playFrom(numberOf((target.closest("small") ?? target).nextElementSibling));
  else if (toggle.checked && target.closest(".s")) inspect(numberOf(target.closest(".s")));
  else if (target.closest(".phrase")) go(addressOf(target.closest(".phrase").phrase));
}

function onCurveClick({ clientX, clientY }) {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(curve.getScreenCTM().inverse());
  go(`#s${clamp(Math.round(x), 0, sentences.length - 1) + 1}`);
}

function onSkip(event) {
  event.preventDefault();
  focusText();
}

// After a click the keys belong to the text. Someone who came by Tab may want to go on with the control.
function onControlChange({ target }) {
  if (target === toggle) switchFirings();
  else chooseLabel();
  if (isUsingPointer) focusText();
}

if (sentences.length) {
  const observer = new IntersectionObserver(onParagraphsNear, { rootMargin: "50% 0px" });
  for (const paragraph of paragraphs) {
    if (isLong) paragraph.style.setProperty("--characters", paragraph.textContent.length);
    observer.observe(paragraph);
  }
  history.scrollRestoration = "manual";
  addEventListener("scroll", follow, { passive: true });
  addEventListener("resize", follow);
  addEventListener("popstate", onHistory);
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => { isUsingPointer = true; });
  for (const type of ["wheel", "touchmove"]) addEventListener(type, yieldScroll, { passive: true });
  nav.addEventListener("click", onOutlineClick);
  nav.addEventListener("toggle", () => reveal(currentSegment));
  main.addEventListener("click", onTextClick);
  curve?.addEventListener("click", onCurveClick);
  toggle.addEventListener("change", onControlChange);
  labelMenu.addEventListener("change", onControlChange);
  byId("skip").addEventListener("click", onSkip);
  byId("previous").addEventListener("click", () => stepFiring(-1));
  byId("next").addEventListener("click", () => stepFiring(1));
  byId("attach")?.addEventListener("click", () => byId("recording").click());
  byId("recording")?.addEventListener("change", attach);
  onHistory();
} else {
  toggle.disabled = true;
}
