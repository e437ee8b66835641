// VisualWebArena's set of marks: what can be acted on, and the text around it, in document order.
() => {
  const MARKED = `a[href]:not(:has(img)), a[href] img, button, input:not([type=hidden]), textarea, select, .btn,
    [tabindex]:not([tabindex="-1"]), [contenteditable=true], [draggable=true],
    [role=button], [role=link], [role=checkbox], [role=menuitem], [role=tab]`;
  const TEXT = "p, span, div:not(:has(*)), h1, h2, h3, h4, h5, h6, li, article";
  return [...document.querySelectorAll(`${MARKED}, ${TEXT}`)].flatMap((element) => {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const marked = element.matches(MARKED);
    const inView = width && height && right >= 0 && bottom >= 0 && left <= innerWidth && top <= innerHeight;
    if (!inView || width * height > 0.8 * innerWidth * innerHeight) return [];
    if (!marked && element.parentElement?.matches(MARKED)) return [];
    const alt = element.localName === "img" ? element.alt : "";
    return [{ marked, tag: element.tagName, box: [left, top, right, bottom], alt, text: element.textContent }];
  });
};
