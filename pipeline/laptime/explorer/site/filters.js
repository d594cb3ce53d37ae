// Controls above a view that is drawn again when they change.

/**
 * A control has the `name` that it has in the address, and a `label`. With `options`, each a value
 * and its words, it is a list whose first option is the default. Without, it takes text.
 */
async function withFilters(controls, draw) {
  const view = el("div");
  const given = currentRoute().filters;
  const values = {};
  let lastDrawing;
  const redraw = async () => {
    const drawing = (lastDrawing = draw({ ...values }));
    const content = await Promise.resolve(drawing).catch(troubleNotice);
    if (drawing === lastDrawing) fill(view, content);
  };
  const inputs = controls.map(({ name, label, options }) => {
    values[name] = given[name] ?? options?.[0][0] ?? "";
    const oninput = ({ target }) => {
      values[name] = target.value;
      rememberFilter(name, target.value);
      redraw();
    };
    const input = options ? choice(options, values[name]) : el("input", { type: "search" });
    Object.assign(input, { value: values[name], oninput, ariaLabel: label });
    const isMoot = options?.length < 2 && !given[name];
    return !isMoot && el("label", {}, label, input);
  });
  await redraw();
  return [el("div", { class: "controls" }, inputs), view];
}

/** A link may name a value that is no longer among the options. */
function choice(options, chosen) {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen]];
  return el(
    "select",
    {},
    all.map(([value, words]) => el("option", { value }, shorten(words ?? value, 60))),
  );
}

/** Options for these values, after one that stands for any. */
function anyOf(values, any) {
  const found = distinct(values.filter(Boolean)).sort();
  return found.length ? [["", any], ...found.map((value) => [value])] : [["", any]];
}

function troubleNotice(error) {
  if (!(error instanceof Trouble)) console.error(error);
  return notice(error instanceof Trouble ? error.message : `This cannot be shown: ${error}`);
}
