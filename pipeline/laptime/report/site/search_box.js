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

  async function suggest() {
    const text = box.value;
    const items = await suggestionsFor(text).catch((error) => el("li", {}, troubleNotice(error)));
    if (text !== box.value) return;
    fill(list, items);
    setOpen(Boolean(text.trim()) && document.activeElement === box);
    choose(0);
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

async function suggestionsFor(q) {
  const { results, hasMore } = await search(q, SUGGESTIONS);
  const links = results.map(({ href, text, what, project }) => [
    href,
    nameOf(text),
    small(`${what} in ${project}`),
  ]);
  if (hasMore) links.push([link("search", [], { q }), "All results"]);
  if (!links.length)
    return el("li", {}, el("span", { class: "note" }, "Nothing has a name like that."));
  return links.map(([href, ...content], i) =>
    el("li", { role: "option", id: `suggestion-${i}` }, el("a", { href, tabindex: "-1" }, content)),
  );
}
