// The browser of alignments. It builds one page of trials at a time, and only from text nodes.
"use strict";
{
  const PAGE = 10;
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("trial-data").textContent);
  const cell = (name, trial) => data.columns[name].values[data.columns[name].codes[trial]];
  const share = (trial) => data.correct[trial] / data.phonemes[trial];
  const number = (value) => value.toLocaleString("en");
  let matches = [];
  let first = 0;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children);
    return node;
  }

  // One side of an alignment as in Table II, cut into its symbols.
  function symbols(aligned) {
    const letters = Array.from(aligned);
    return Array.from({ length: Math.ceil(letters.length / data.width) }, (_, k) =>
      letters.slice(k * data.width, (k + 1) * data.width).join("").trim(),
    );
  }

  function operation(said, heard) {
    if (said === heard) return "correct";
    return said === "-" ? "insertion" : heard === "-" ? "deletion" : "substitution";
  }

  // The columns, grouped by the stimulus's words so that lines break between them.
  function alignment(trial) {
    const ipa = byId("alphabet").value === "IPA" && data.ipa;
    const phoneme = (symbol) => element("span", "", symbol === "-" ? "–" : ipa ? ipa[symbol] : symbol);
    const response = symbols(cell("response_aligned", trial));
    const words = [];
    symbols(cell("stimulus_aligned", trial)).forEach((said, k) => {
      if (said === "#") words.push([]);
      else if (said) {
        const kind = operation(said, response[k]);
        const column = element("span", `column ${kind}`, phoneme(said), phoneme(response[k]));
        column.title = kind;
        words.at(-1).push(column);
      }
    });
    const spoken = words.filter((columns) => columns.length);
    return element("div", "alignment", ...spoken.map((columns) => element("span", "word", ...columns)));
  }

  function listItem(trial) {
    const labels = ["subject", "condition"].filter((name) => data.order[name].length > 1);
    const facts = [
      `Trial ${number(data.rows[trial] + 1)}`,
      ...labels.map((name) => cell(name, trial)),
      `${data.correct[trial]} of ${data.phonemes[trial]} phonemes`,
    ];
    const response = cell("response", trial);
    const blank = response === undefined ? "(missing)" : "(no response)";
    return element(
      "li",
      "",
      element("p", "facts", facts.join(" · ")),
      element("p", "stimulus", cell("stimulus", trial)),
      element("p", response ? "response" : "response muted", response || blank),
      alignment(trial),
    );
  }

  function show() {
    const shown = matches.slice(first, first + PAGE);
    byId("trials").replaceChildren(...shown.map(listItem));
    byId("status").textContent = shown.length
      ? `${number(first + 1)}–${number(first + shown.length)} of ${number(matches.length)}`
      : "No trial matches";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE >= matches.length;
  }

  // A test for trials that looks at each distinct value of a column only once.
  function where(name, accepts) {
    const { codes, values } = data.columns[name];
    const accepted = values.map(accepts);
    return (trial) => accepted[codes[trial]];
  }

  function filter() {
    const sought = byId("text").value.trim().toLowerCase();
    const [subject, condition] = ["subject", "condition"].map((name) => {
      const chosen = data.order[name][byId(name).selectedIndex - 1];
      return where(name, (label) => chosen === undefined || label === chosen);
    });
    const [stimulus, response] = ["stimulus", "response"].map((name) =>
      where(name, (text) => text.toLowerCase().includes(sought)),
    );
    matches = Array.from(data.rows.keys()).filter(
      (trial) => subject(trial) && condition(trial) && (stimulus(trial) || response(trial)),
    );
    const direction = Number(byId("order").value);
    if (direction) matches.sort((a, b) => direction * (share(a) - share(b)));
    first = 0;
    show();
  }

  function turn(pages) {
    first += pages * PAGE;
    show();
  }

  for (const [name, labels] of Object.entries(data.order)) {
    for (const label of labels) byId(name).append(new Option(label));
    byId(name).parentElement.hidden = labels.length < 2;
  }
  byId("filters").addEventListener("input", (event) => (event.target.id === "alphabet" ? show() : filter()));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  filter();
}
