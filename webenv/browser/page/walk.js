// Builds the tree of what is on the page. An entry is `{node, role, name, states, children}`.
// One that is `passive` is only there to be read, and gets no id.

const OPAQUE_TAGS = words("input select textarea img iframe frame canvas video audio progress meter object embed");
const HAND_CURSORS = words("pointer grab move");
const MAX_GENERIC_NAME_CHARS = 200;
const GROUPING_ROLES = words("banner navigation main complementary contentinfo search article region table group form list");
// Within these, even a short text is only there to be read.
const ROLES_OF_PLAIN_TEXT = words("article complementary contentinfo");
// Shorter text may be a label that a style or a distant script reacts to.
const MIN_PROSE_CHARS = 32;

class Walk {
  constructor(withBoxes) {
    this.withBoxes = withBoxes;
    this.entries = [];
    this.text = "";
    this.textNodes = [];
    this.preformatted = false;
    // Where the entries begin that lie in one line of text with the next.
    this.runStart = 0;
    this.afterSpace = false;
    // A page that follows drags as a whole may take a drop anywhere.
    this.isHeard = pageListensTo("release") || (pageListensTo("drop") && document.querySelector("[draggable=true]") !== null);
    this.inPlainText = false;
    this.badge = "";
    this.editors = editorsIn(document);
    this.clip = viewportBox();
    labelsOfControl = null;
    mayHaveGeneratedText = elementsWithGeneratedText();
  }

  run() {
    const root = document.body ?? document.documentElement;
    if (root) this.element(root, HAND_CURSORS.has(getComputedStyle(root).cursor));
    if (picker.host?.parentNode === document.documentElement) this.element(picker.host, false);
    this.endBlock();
    return this.entries;
  }

  addText(text, node, style) {
    if (/\S/.test(text)) {
      if (style.fontSize === "0px") return;
      this.textNodes.push(node);
      this.preformatted ||= /[\n\t]| {2}/.test(text.trim()) && style.whiteSpaceCollapse !== "collapse";
    }
    this.text += text;
  }

  // Adjacent inline text is one entry, which ends at a block or at a listed element.
  endText() {
    if (this.textNodes.length) {
      const name = this.preformatted ? this.text.trimEnd().replace(/^\s*\n/, "") : squeeze(this.text);
      const raw = this.preformatted ? undefined : this.text;
      const passive = !this.isHeard && (this.inPlainText || name.length >= MIN_PROSE_CHARS);
      const entry = { node: this.textNodes[0], role: "StaticText", name, raw, children: [], passive, folded: false };
      if (this.withBoxes) entry.box = this.visibleBox(this.textNodes);
      this.entries.push(entry);
      this.textNodes = [];
      this.afterSpace = false;
    } else this.afterSpace ||= this.text !== "";
    this.text = "";
    this.preformatted = false;
  }

  endBlock() {
    this.endText();
    const sentence = this.entries.length - this.runStart > 2 && asSentence(this.entries.slice(this.runStart));
    if (sentence) this.entries.splice(this.runStart, Infinity, sentence);
    this.runStart = this.entries.length;
  }

  visibleBox(nodes) {
    const boxes = nodes.flatMap(boxesOf).map((box) => this.clip && intersection(box, this.clip)).filter(Boolean);
    return union(boxes.map(({ left, top, right, bottom }) => [left, top, right, bottom]));
  }

  element(element, inheritsPointer) {
    const tag = element.localName;
    if (UNREAD_TAGS.has(tag)) return;
    if (element.getAttribute("aria-hidden") === "true") return this.noteBadge(element);
    const style = getComputedStyle(element);
    const display = style.display;
    if (display === "none") return;
    const inline = (display === "inline" && tag !== "br" && tag !== "text") || display === "contents";
    const overflow = inline || element === document.body ? "visible" : style.overflow;
    if (isOutOfSight(element, style, inline, overflow) && !isRestyledControl(element) && !liesOverItsDrawing(element, style)) return;

    const outerClip = this.clip;
    if (this.withBoxes && !inline) this.narrowClip(element, style, overflow);
    const shown = style.visibility === "visible";
    const pointer = HAND_CURSORS.has(style.cursor);
    const scrollable = overflow !== "visible" && tag !== "textarea" && tag !== "select" && (scrolls(element, style, "y") || scrolls(element, style, "x"));
    const content = () => this.content(element, style, shown, pointer);

    if (!inline) this.endBlock();
    if (!shown) content();
    else if (this.editors.size && this.editors.has(element)) this.editor(element, this.editors.get(element));
    else if (tag === "label" && element.control) this.label(element, content);
    else this.classify(element, { scrollable, startsPointer: pointer && !inheritsPointer }, content);
    if (!inline) this.endBlock();
    this.clip = outerClip;
  }

  // A count on a control is often kept out of its name, though everybody sees it.
  noteBadge(element) {
    const text = element.childElementCount ? "" : element.textContent.trim();
    if (/^\d{1,9}\+?$/.test(text) && element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) this.badge = text;
  }

  narrowClip(element, style, overflow) {
    if (style.position === "fixed") this.clip = viewportBox();
    if (overflow !== "visible") this.clip &&= intersection(this.clip, element.getBoundingClientRect());
  }

  content(element, style, shown, pointer) {
    if (element.localName === "select" && isOpen(element)) return this.openList(element);
    if (OPAQUE_TAGS.has(element.localName)) return this.imageMap(element);
    if (element.firstChild && style.contentVisibility === "hidden") return;
    const known = mayHaveGeneratedText;
    if (shadowOf(element)) {
      mayHaveGeneratedText = null;
      for (const pair of editorsIn(rememberRoot(shadowOf(element)))) this.editors.set(...pair);
    }
    if (shown) this.addGenerated(element, "::before", style);
    forEachChild(element, (child) => {
      if (child.nodeType === Node.ELEMENT_NODE) this.element(child, pointer);
      else if (child.nodeType === Node.TEXT_NODE && shown) this.addText(child.data, child, style);
    });
    if (shown) this.addGenerated(element, "::after", style);
    mayHaveGeneratedText = known;
  }

  // Bullets, slashes and arrows are decoration.
  addGenerated(element, pseudo, style) {
    const text = generatedText(element, pseudo);
    if (text && /[\p{L}\p{N}\p{Sc}%*]/u.test(text)) this.addText(text, element, style);
  }

  imageMap(image) {
    const map = image.useMap && document.querySelector(`map[name="${CSS.escape(image.useMap.slice(1))}"]`);
    for (const area of map ? map.querySelectorAll("area[href]") : []) this.add(area, "link", nameOf(area, "link"), []);
  }

  // The list lies over the page, so no pane around its select clips it.
  openList(select) {
    this.clip = viewportBox();
    for (const option of listedOptions(select)) {
      const entry = this.add(option, "option", squeeze(option.label), []);
      if (option.selected) entry.states.selected = true;
      if (entry.box && !isInSightInList(option)) entry.box = null;
    }
  }

  collect(content) {
    this.endText();
    const { entries, runStart, afterSpace } = this;
    const children = (this.entries = []);
    this.runStart = 0;
    content();
    this.endBlock();
    this.entries = entries;
    this.runStart = runStart;
    this.afterSpace = afterSpace;
    return children;
  }

  add(node, role, name, children, described = node) {
    this.endText();
    const entry = { node, role, name, children, states: statesOf(described, role, name), afterSpace: this.afterSpace, passive: false, folded: false, shown: undefined };
    this.afterSpace = false;
    if (this.withBoxes) entry.box = this.visibleBox([node, ...labelsOf(node).filter(() => isRestyledControl(node))]);
    this.entries.push(entry);
    return entry;
  }

  keep(entries) {
    for (const entry of entries) this.entries.push(entry);
  }

  // A code editor is one field. What it shows besides its text, such as suggestions, is beneath it.
  editor(surface, field) {
    const children = this.collect(() => widgetsIn(surface).forEach((widget) => this.element(widget, false)));
    const entry = this.add(surface, "textbox", nameOf(field, "textbox") || nameOf(surface, ""), children, field);
    const value = editorText(surface, field);
    delete entry.states.value;
    if (value) entry.states = { value, ...entry.states };
  }

  // A label's words are on its control's line. If the control is not rendered, the label stands in for it.
  label(label, content) {
    const control = label.control;
    const role = roleOf(control);
    const name = nameOf(control, role);
    const children = this.collect(content);
    if (control.checkVisibility({ visibilityProperty: true }) && !control.closest("[aria-hidden=true]")) {
      this.keep(withoutWordsOf(name, children));
    } else if (/^(checkbox|radio|file)$/.test(control.type)) {
      this.add(label, role, name, withoutWordsOf(name, children), control);
    } else this.keep(children);
  }

  classify(element, { scrollable, startsPointer }, content) {
    const role = roleOf(element);
    const { isHeard, inPlainText } = this;
    let entry;
    if (CELL_ROLES.has(role)) {
      // A data grid listens for all its cells at once, and shows that they can be used by letting them take the focus.
      const takesFocus = element.hasAttribute("tabindex");
      const control = !takesFocus && (startsPointer || hasListener(element));
      entry = this.add(element, role, givenName(element), this.collect(control ? () => this.generic(element, startsPointer, content) : content));
      if (takesFocus) entry.takesFocus = true;
    } else if (CONTROL_ROLES.has(role) || NAMED_BY_CONTENT.has(role)) {
      entry = this.leaf(element, role, content);
    } else {
      const name = role || element.hasAttribute("aria-label") ? nameOf(element, role) : "";
      const looksClickable = startsPointer || element.getAttribute("draggable") === "true";
      const control = element !== document.body && (looksClickable || parseInt(element.getAttribute("tabindex")) >= 0 || hasListener(element));
      if (control) this.isHeard = true;
      this.inPlainText ||= ROLES_OF_PLAIN_TEXT.has(role);
      if (name || STRUCTURE_ROLES.has(role) || scrollable || (element.localName === "img" && !element.hasAttribute("alt"))) {
        entry = this.container(element, role || (control ? "generic" : "group"), name, content, control || scrollable);
      } else if (control) this.generic(element, looksClickable, content);
      else content();
    }
    if (entry && scrollable) {
      entry.states.scrollable = true;
      entry.passive = false;
    }
    this.isHeard = isHeard;
    this.inPlainText = inPlainText;
  }

  leaf(element, role, content) {
    const name = nameOf(element, role);
    this.badge = "";
    const children = this.collect(role === "textbox" || role === "searchbox" ? () => {} : content);
    if (!name && !children.length && !CONTROL_ROLES.has(role)) return null;
    // A card's title is its link.
    if (role === "heading" && this.inPlainText && children.length === 1 && children[0].role === "link" && children[0].name === name) {
      return this.keep(children);
    }
    const entry = this.add(element, role, name, withoutWordsOf(name, children));
    if (this.badge && !name.includes(this.badge)) entry.states.badge = Number(this.badge) || this.badge;
    entry.shown = element.localName === "input" && role === "button" ? name : wordsOf(children);
    if (role === "combobox" && entry.children.length && entry.children.every(isText)) {
      entry.states = { value: wordsOf(entry.children), ...entry.states };
      entry.children = [];
    }
    return entry;
  }

  container(element, role, name, content, keepEmpty) {
    let children = this.collect(content);
    if (name && CAPTION_OF[element.localName] && children[0]?.name === name && isText(children[0])) children = children.slice(1);
    if (!children.length && !name && !keepEmpty && !OPAQUE_TAGS.has(element.localName) && !RANGE_ROLES.has(role)) return null;
    if (!name && children.length === 1 && isText(children[0]) && role !== "row") [name, children] = [children[0].name, children[0].children];
    const entry = this.add(element, role, name, children);
    if (role === "row") foldRow(entry);
    entry.passive = GROUPING_ROLES.has(role) && !this.isHeard && children.some(holdsControl);
    return entry;
  }

  // A control with no role is named by its text. A listener on something large only delegates for its content.
  generic(element, looksClickable, content) {
    const children = this.collect(content);
    const text = wordsOf(children, { skipControls: true, limit: MAX_GENERIC_NAME_CHARS });
    const delegates = text.length > MAX_GENERIC_NAME_CHARS || children.some(holdsControl);
    if ((delegates && (!looksClickable || !text)) || (!children.length && !boxesOf(element).length)) return this.keep(children);
    const onlyText = children.length === 1 && isText(children[0]) && !children[0].children.length;
    const name = onlyText ? children[0].name : clipped(text, MAX_GENERIC_NAME_CHARS) || nameOf(element, "");
    this.add(element, "generic", name, onlyText ? [] : children.filter((child) => !isDecoration(child)));
  }
}

// What is on the page now, as a flat list. It changes no id.
function allEntries() {
  const entries = [];
  const gather = (entry) => (entries.push(entry), entry.children.forEach(gather));
  new Walk(false).run().forEach(gather);
  return entries;
}
