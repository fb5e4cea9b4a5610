// Runs in the page, and tells the scripted person where things are drawn. It changes nothing, and shares no code with the engine.

export function openEyes() {
  if (window !== top) return;
  const inside = (root) =>
    [...root.querySelectorAll("*")].flatMap((el) => [el, ...(el.shadowRoot ? inside(el.shadowRoot) : [])]);
  const isDrawn = (el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const squashed = (text) => text.replace(/[\s:：*]/g, "");
  const middleOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

  function isOnTop(el, { x, y }) {
    const top = el.getRootNode().elementFromPoint(x, y);
    return (
      top !== null &&
      (el.contains(top) || (top.contains(el) && top.textContent.length < 200) || top.parentElement === el.parentElement)
    );
  }

  /** The places where one of the words stands alone. A picture's or an icon's title counts too. */
  function placesOf(words) {
    const wanted = [words].flat().map(squashed);
    const places = [];
    for (const el of inside(document.body).filter(isDrawn)) {
      const texts = [...el.childNodes].filter((node) => node instanceof Text && node.data.trim());
      const caption = el.matches("[type=submit],[type=button]") && !texts.length ? el.value : "";
      const own = squashed(caption || texts.map((text) => text.data).join(""));
      if (!wanted.includes(own) && !(el.matches("mark,b,span") && wanted.includes(squashed(el.textContent)))) continue;
      const range = new Range();
      range.selectNode(texts[0] ?? el);
      const box = range.getBoundingClientRect();
      if (box.width) places.push({ ...middleOf(box), isOnTop: isOnTop(el, middleOf(box)), el });
    }
    return places;
  }

  const LOOKS = {
    words: (words) => placesOf(words).map(({ x, y, isOnTop }) => ({ x, y, isOnTop })),
    selector(selector) {
      const el = inside(document.body).find((one) => one.matches(selector) && isDrawn(one));
      return el
        ? { ...middleOf(el.getBoundingClientRect()), options: [...(el.options ?? [])].map((option) => option.text) }
        : null;
    },
    /** The control of a form under forms/: the first thing with a frame or a colour between the note and the button. */
    face(wide) {
      const parts = [...document.querySelector("form").children]
        .slice(1, -1)
        .flatMap((part) => [part, ...inside(part)]);
      const isFace = (el) => {
        const [style, box] = [getComputedStyle(el), el.getBoundingClientRect()];
        const isMarked =
          parseFloat(style.borderBottomWidth) > 0 ||
          style.boxShadow !== "none" ||
          style.backgroundColor !== "rgba(0, 0, 0, 0)";
        return (
          isDrawn(el) &&
          box.width > wide &&
          box.height > 1 &&
          (isMarked || el.matches("input,[role=combobox],[role=switch]"))
        );
      };
      const editor = parts.find((el) => el.matches("[contenteditable=true],iframe") && isDrawn(el));
      const face = editor ?? parts.find(isFace);
      if (!face) return null;
      const { x, y, width, height } = face.getBoundingClientRect();
      const handle = parts.find(
        (el) =>
          isDrawn(el) &&
          el.getBoundingClientRect().width < 50 &&
          /handle|thumb|knob|slider.*(button|btn)/.test(el.getAttribute("class")),
      );
      return {
        x,
        y,
        width,
        height,
        isNative: face.matches("select"),
        handle: handle && middleOf(handle.getBoundingClientRect()),
      };
    },
  };
  new EventSource("/eyes").onmessage = ({ data }) => {
    const { look, name, values } = JSON.parse(data);
    const isReady = document.readyState === "complete" && (name !== "face" || document.querySelector("form"));
    const answer = JSON.stringify((isReady ? LOOKS[name](...values) : null) ?? null);
    new Image().src = `/seen?${new URLSearchParams({ look, answer })}`;
  };
}
