// The confusion matrix, for any group and conditions, and what lies behind each of its cells.
{
  const data = JSON.parse(byId("matrix-data").textContent);
  const table = byId("matrix");
  const unit = table.dataset.unit;
  const indices = (items) => Array.from(items.keys());
  const name = ({ label, shown }) => (label === data.indel ? "–" : shown);
  const quoted = ({ shown }) => data.slash + shown + data.slash;
  let chosen = null; // [row, column]
  let view = null;

  // A menu, unless there is nothing to choose. It gives the option chosen, or undefined for "All".
  function menu(title, options, all = "All") {
    const select = element("select", "", ...[...(all ? [all] : []), ...options].map((x) => new Option(x)));
    if (options.length > 1) byId("matrix-filters").append(element("label", "", title, select));
    return () => options[select.selectedIndex - (all ? 1 : 0)];
  }

  const group = menu("Group", data.groups);
  const levels = data.factors.map((factor) => menu(factor.name, factor.levels));
  const kinds = [...new Set(data.rows.map((row) => row.kind).filter(Boolean))];
  const kind = menu("Sounds", kinds.length > 1 ? [...kinds, "all"] : [], "");
  const measure = menu("Show", unit === "percent" ? ["% of row"] : ["counts", "% of row"], "");

  const sum = (source, groups, conditions, k) =>
    groups.reduce((total, g) => conditions.reduce((x, c) => x + source[g][c][k], total), 0) / 100;

  function tally(row, column, conditions = view.conditions) {
    const count = sum(data.hundredths, view.groups, conditions, row * data.columns.length + column);
    const total = sum(data.totals, view.groups, conditions, row);
    return { count, total, share: total ? count / total : 0 };
  }

  // The study tests each condition and all of them together, but no group or other selection.
  function verdicts() {
    if (!data.common.each || view.groups.length < data.groups.length) return [];
    if (view.conditions.length === data.conditions.length) return data.common.overall;
    return view.conditions.length === 1 ? data.common.each[view.conditions[0]] : [];
  }

  function describe(row, column) {
    const [said, heard] = [data.rows[row], data.columns[column]];
    if (said.label === data.indel) return heard.label === data.indel ? "Nothing" : `${quoted(heard)} added`;
    if (heard.label === data.indel) return `${quoted(said)} not answered`;
    return said.label === heard.label ? `${quoted(said)} correct` : `${quoted(said)} as ${quoted(heard)}`;
  }

  function matrixCell(row, column) {
    const { count, share } = tally(row, column);
    const value = Math.round(measure() === "counts" ? count : 100 * share);
    const text = value < 1e4 ? String(value || "") : `${Math.round(value / 1000)}k`;
    const node = element("td", share > 0.42 ? "dark" : "", text);
    // On a linear scale the diagonal would leave the confusions all but white.
    node.style.background = `rgb(0 84 147 / ${Math.sqrt(share).toFixed(2)})`;
    node.classList.toggle("common", view.common.has(row * data.columns.length + column));
    node.title = describe(row, column);
    node.tabIndex = -1;
    node.place = [row, column];
    return node;
  }

  function draw() {
    const wanted = levels.map((level) => level());
    const ofKind = (labels) => indices(labels).filter((k) => [undefined, "all", labels[k].kind].includes(kind()) || !labels[k].kind);
    view = {
      groups: indices(data.groups).filter((g) => [undefined, data.groups[g]].includes(group())),
      conditions: indices(data.conditions).filter((c) => data.factors.every((x, k) => [undefined, x.of[c]].includes(wanted[k]))),
      rows: ofKind(data.rows),
      columns: ofKind(data.columns),
    };
    view.common = new Set(verdicts());
    const heading = (label, scope) => Object.assign(element("th", "", name(label)), { scope });
    const head = element("tr", "", element("th", ""), ...view.columns.map((k) => heading(data.columns[k], "col")));
    const lines = view.rows.map((row) =>
      element("tr", "", heading(data.rows[row], "row"), ...view.columns.map((column) => matrixCell(row, column))),
    );
    view.rows.forEach((row, k) => lines[k].classList.toggle("first", data.rows[row].class !== data.rows[view.rows[k - 1]]?.class));
    table.replaceChildren(element("thead", "", head), element("tbody", "", ...lines));
    const selection = [group(), ...wanted].filter((label) => label !== undefined).join(", ");
    const sounds = kinds.includes(kind()) ? ` of ${kind()}` : "";
    byId("matrix-title").textContent = `Confusions${sounds}${selection && ` in ${selection}`}, as ${measure()}.`;

    const cells = Array.from(table.querySelectorAll("td"));
    choose(cells.find((node) => String(node.place) === String(chosen)) ?? commonest(cells));
  }

  function commonest(cells) {
    const size = ({ place: [row, column] }) => {
      const labels = [data.rows[row].label, data.columns[column].label];
      const isConfusion = labels[0] !== labels[1] && !labels.includes(data.indel);
      return isConfusion ? tally(row, column).count : -1;
    };
    const common = cells.filter((node) => node.classList.contains("common"));
    return (common.length ? common : cells).map((node) => [size(node), node]).sort((a, b) => b[0] - a[0])[0]?.[1];
  }

  function amount({ count, total, share }) {
    const percent = `${number(100 * share, 1)}%`;
    if (!total) return "not presented";
    if (unit === "percent") return percent;
    const about = unit === "expected" ? "about " : "";
    return `${about}${number(count, count < 10 ? 1 : 0)} of ${number(total)} (${percent})`;
  }

  function byCondition(row, column) {
    const lines = view.conditions.slice(0, 16).map((c) =>
      element("tr", "", element("td", "", data.conditions[c]), element("td", "number", amount(tally(row, column, [c])))),
    );
    return lines.length > 1 ? [element("table", "", ...lines)] : [];
  }

  function choose(node) {
    if (!node) return;
    table.querySelector("[aria-selected]")?.setAttribute("tabindex", -1);
    table.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    node.setAttribute("aria-selected", "true");
    node.tabIndex = 0;
    const [row, column] = (chosen = node.place);
    const sought = {
      name: describe(row, column),
      said: data.rows[row].label,
      heard: data.columns[column].label,
      conditions: data.pooled ? null : view.conditions.map((c) => data.conditions[c]),
      group: group(),
    };
    const verdict = node.classList.contains("common") ? ", more than response bias alone would give" : "";
    byId("cell").replaceChildren(
      element("h3", "", sought.name),
      element("p", "", amount(tally(row, column)) + verdict),
      ...(trials ? trials.examples(sought) : byCondition(row, column)),
    );
  }

  table.addEventListener("focusin", (event) => event.target.place && choose(event.target));
  table.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    const node = event.target;
    table.rows[node.parentElement.rowIndex + step[0]]?.cells[node.cellIndex + step[1]]?.focus();
  });
  byId("matrix-filters").addEventListener("input", draw);
  draw();
}
