// The browser of trials. It builds one page at a time, and finds examples for the matrix.
const trials = (() => {
  const PAGE = 10;
  const MOST_PRINTED = 500;
  const data = JSON.parse(byId("trial-data").textContent);
  const every = Array.from(data.rows.keys());
  const cell = (name, trial) => data.columns[name].values[data.columns[name].codes[trial]];
  const share = (trial) => data.correct[trial] / data.phonemes[trial];
  const groups = new Map(data.order.subject.map((subject, k) => [subject, data.groupOf?.[k]]));
  let matches = [];
  let first = 0;
  let confusion = null; // a cell of the matrix, with its trials

  // One side of an alignment as in Table II, cut into its symbols.
  function symbols(aligned) {
    const letters = Array.from(aligned);
    if (data.width === 1) return letters.map((letter) => (letter === " " ? "" : letter));
    return Array.from({ length: Math.ceil(letters.length / data.width) }, (_, k) =>
      letters.slice(k * data.width, (k + 1) * data.width).join("").trim(),
    );
  }

  function operation(said, heard) {
    if (said === heard) return "correct";
    return said === "-" ? "insertion" : heard === "-" ? "deletion" : "substitution";
  }

  // The columns, grouped by the stimulus's words so that lines break between them.
  function alignment(trial, sought) {
    const ipa = byId("alphabet").value === "IPA" && data.ipa;
    const phoneme = (symbol) => element("span", "", symbol === "-" ? "–" : ipa ? ipa[symbol] : symbol);
    const response = symbols(cell("response_aligned", trial));
    const words = [];
    symbols(cell("stimulus_aligned", trial)).forEach((said, k) => {
      if (said === "#") words.push([]);
      else if (said) {
        const kind = operation(said, response[k]);
        const column = element("span", `column ${kind}`, phoneme(said), phoneme(response[k]));
        column.classList.toggle("sought", said === sought?.said && response[k] === sought.heard);
        column.title = kind;
        words.at(-1).push(column);
      }
    });
    const spoken = words.filter((columns) => columns.length);
    return element("div", "alignment", ...spoken.map((columns) => element("span", "word", ...columns)));
  }

  function listItem(trial, sought) {
    const labels = ["subject", "condition"].filter((name) => data.order[name].length > 1);
    const facts = [
      `Row ${number(data.rows[trial] + 1)}`,
      data.ownNumber && `${data.ownNumber} ${cell("own_number", trial) ?? "–"}`,
      groups.get(cell("subject", trial)),
      ...labels.map((name) => cell(name, trial)),
      `${data.correct[trial]} of ${data.phonemes[trial]} phonemes`,
    ];
    const response = cell("response", trial);
    const blank = response === undefined ? "(missing)" : "(no response)";
    return element(
      "li",
      "",
      element("p", "facts", facts.filter(Boolean).join(" · ")),
      element("p", "stimulus", cell("stimulus", trial)),
      element("p", response ? "response" : "response muted", response || blank),
      alignment(trial, sought),
    );
  }

  function show(start = first, size = PAGE) {
    const shown = matches.slice(start, start + size);
    byId("trials").replaceChildren(...shown.map((trial) => listItem(trial, confusion)));
    byId("status").textContent = shown.length
      ? `${number(start + 1)}–${number(start + shown.length)} of ${number(matches.length)}`
      : "No trial matches";
    byId("previous").disabled = start === 0;
    byId("next").disabled = start + size >= matches.length;
    byId("forget").hidden = !confusion;
    byId("forget").textContent = `Clear: ${confusion?.name}`;
  }

  // Responses to one sentence differ in case, accents and punctuation, and a search ignores those.
  const bare = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’‘.]/g, "").replace(/[\p{P}\s]+/gu, " ").trim();

  // A test for trials that looks at each distinct value of a column only once.
  function where(name, accepts, values = data.columns[name].values) {
    const accepted = values.map(accepts);
    return (trial) => accepted[data.columns[name].codes[trial]];
  }

  function holding(name, typed) {
    const column = data.columns[name];
    const sought = bare(typed);
    if (!sought) return where(name, (text) => text.includes(typed));
    column.bare ??= column.values.map(bare);
    return where(name, (text) => text.includes(sought), column.bare);
  }

  function filter() {
    const [subject, condition] = ["subject", "condition"].map((name) => {
      const chosen = data.order[name][byId(name).selectedIndex - 1];
      return where(name, (label) => chosen === undefined || label === chosen);
    });
    const [stimulus, response] = ["stimulus", "response"].map((name) => holding(name, byId("text").value.trim()));
    matches = (confusion?.trials ?? every).filter(
      (trial) => subject(trial) && condition(trial) && (stimulus(trial) || response(trial)),
    );
    const direction = Number(byId("order").value);
    if (direction) matches.sort((a, b) => direction * (share(a) - share(b)));
    show((first = 0));
  }

  // The trials whose alignments pair these symbols, in some conditions and perhaps one group.
  function pairing({ said, heard, conditions, group }) {
    const tests = [
      where("condition", (label) => !conditions || conditions.includes(label)),
      where("subject", (label) => group === undefined || groups.get(label) === group),
      where("stimulus_aligned", (text) => text.includes(said)),
      where("response_aligned", (text) => text.includes(heard)),
    ];
    return every.filter((trial) => {
      if (!tests.every((test) => test(trial))) return false;
      const response = symbols(cell("response_aligned", trial));
      return symbols(cell("stimulus_aligned", trial)).some((x, k) => x === said && response[k] === heard);
    });
  }

  function examples(sought) {
    const found = pairing(sought);
    if (!found.length) return [element("p", "muted", "No trial’s alignment pairs these two.")];
    // A slip in a sentence that was otherwise right is the clearest example.
    const best = new Map([...found].sort((a, b) => share(a) - share(b)).map((trial) => [cell("stimulus", trial), trial]));
    const clearest = [...best.values()].sort((a, b) => share(b) - share(a)).slice(0, 3);
    const all = element("button", "", `List ${found.length > 1 ? `all ${number(found.length)} trials` : "the trial"}`);
    all.addEventListener("click", () => {
      confusion = { ...sought, trials: found };
      for (const name of ["subject", "condition", "text"]) byId(name).value = "";
      filter();
      byId("forget").focus();
      byId("alignments").scrollIntoView();
    });
    return [element("ol", "trials", ...clearest.map((trial) => listItem(trial, sought))), all];
  }

  for (const [name, labels] of Object.entries(data.order)) {
    for (const label of labels) byId(name).append(new Option(label));
    byId(name).parentElement.hidden = labels.length < 2;
  }
  byId("filters").addEventListener("input", (event) => (event.target.id === "alphabet" ? show() : filter()));
  byId("previous").addEventListener("click", () => show((first -= PAGE)));
  byId("next").addEventListener("click", () => show((first += PAGE)));
  byId("forget").addEventListener("click", () => {
    confusion = null;
    filter();
    byId("text").focus();
  });
  addEventListener("beforeprint", () => {
    show(0, MOST_PRINTED);
    if (matches.length > MOST_PRINTED) byId("status").append(". To print others, filter them first.");
  });
  addEventListener("afterprint", () => show());
  filter();
  return { examples };
})();
