// The search box and its suggestions. `/` reaches it, and the arrows and Enter choose.

const SUGGESTIONS = 10;

function connectSearchBox() {
  const box = document.getElementById("search");
  const list = document.getElementById("suggestions");
  let [chosen, suggesting] = [0, null];

  function choose(index) {
    const options = [...list.querySelectorAll("[role=option]")];
    chosen = (index + options.length) % options.length || 0;
    options.forEach((option, i) => option.setAttribute("aria-selected", i === chosen));
    box.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    options[chosen]?.scrollIntoView({ block: "nearest" });
  }

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    box.setAttribute("aria-expanded", isOpen);
  }

  function clear() {
    fill(list).ariaBusy = null;
    setOpen(false);
  }

  /** It is done as soon as Enter has something to take, which may be before the search is. */
  async function suggest() {
    const text = box.value;
    if (!text.trim()) return clear();
    list.ariaBusy = "true";
    const show = (items, isBusy) => {
      if (text !== box.value) return;
      const href = chosen && list.querySelector("[aria-selected=true] a")?.hash;
      fill(list, items).ariaBusy = isBusy ? "true" : null;
      setOpen(document.activeElement === box);
      choose(
        Math.max(
          0,
          [...list.querySelectorAll("a")].findIndex((a) => a.hash === href),
        ),
      );
    };
    const showTrouble = (error) => show(el("li", {}, troubleNotice(error)));
    const quick = await search(text, SUGGESTIONS, { isQuick: true }).catch(showTrouble);
    if (!quick || text !== box.value) return;
    show([suggestions(text, quick), remark("Searching…")], true);
    const whole = search(text, SUGGESTIONS)
      .then((found) => {
        show(
          found.results.length ? suggestions(text, found) : remark("Nothing has a name like that."),
        );
      })
      .catch(showTrouble);
    if (!quick.results[0]?.isExact) await whole;
  }

  box.oninput = box.onfocus = () => (suggesting = suggest());
  box.onblur = () => setOpen(false);
  box.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") setOpen(false);
    if (!step) return;
    event.preventDefault();
    choose(chosen + step);
  };
  box.form.onsubmit = async (event) => {
    event.preventDefault();
    await suggesting;
    list.querySelector("[aria-selected=true] a")?.click();
  };
  // Otherwise the box would lose the focus, and the list close, before a click lands.
  list.onmousedown = (event) => event.preventDefault();
  list.onclick = () => box.blur();
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    box.select();
  });
}

const remark = (text) => el("li", {}, el("span", { class: "note" }, text));

function suggestions(q, { results, hasMore }) {
  const links = results.map(({ href, text, what, project }) => [
    href,
    nameOf(text),
    small(`${what} in ${project}`),
  ]);
  if (hasMore) links.push([link("search", [], { q }), "All results"]);
  return links.map(([href, ...content], i) =>
    el("li", { role: "option", id: `suggestion-${i}` }, el("a", { href, tabindex: "-1" }, content)),
  );
}
