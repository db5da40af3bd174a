// Holds what is chosen (a function, a line, a value) and keeps the views in step. The address names the function.

const addressOf = (summary) => `#${new URLSearchParams({ file: summary.file, function: summary.symbol })}`;

class Page {
  constructor(data, functions) {
    Object.assign(this, { functions, line: -1, value: null, onArrival: null });
    functions.forEach((each, index) => Object.assign(each, { index, packed: data.details[index] }));
    const kernels = functions.filter((each) => each.kernel).length;
    byId("totals").textContent = [counted(data.files, "file"), counted(functions.length, "function"), counted(kernels, "kernel")].join(", ");
    byId("source-notice").textContent = data.sourceNotice;
    const paragraphs = (texts) => texts.map((words) => element("div", {}, words));
    const missing = element("summary", {}, `${counted(data.missing, "file")} gave no results`);
    const causes = element("details", {}, missing, paragraphs(data.causes), data.causes.length < data.missing ? "…" : null);
    show(byId("omissions"), [paragraphs(data.omissions), data.missing ? causes : null]);
    byId("skip").addEventListener("click", () => byId("summary").focus());
    this.table = new FunctionTable(functions);
    this.heading = new Summary(this, data.isChecked);
    this.views = [new Plot(this), new Graph(this), new Listing(this), new LiveValues(this, data.roles)];
    addEventListener("hashchange", () => this.chooseFunction());
    this.chooseFunction();
  }

  find(file, symbol) {
    return this.functions.find((each) => each.file === file && each.symbol === symbol);
  }

  async chooseFunction() {
    const wanted = new URLSearchParams(location.hash.slice(1)), { onArrival } = this;
    const summary = location.hash ? this.find(wanted.get("file"), wanted.get("function")) : this.table.visible()[0];
    Object.assign(this, { summary, onArrival: null });
    const details = summary?.packed && (await unpack(summary.packed));
    if (summary !== this.summary) return;
    this.model = details ? new Model(summary, details) : null;
    show(byId("absent"), summary || !location.hash ? [] : this.absence(wanted.get("file"), wanted.get("function")));
    byId("summary").hidden = !summary;
    byId("detail").hidden = !this.model;
    if (summary) this.heading.open(summary, this.model);
    if (this.model) {
      [this.line, this.value] = [-1, null];
      for (const view of this.views) view.open(this.model);
      this.chooseLine(this.model.settingLine(Object.keys(this.model.peaks)[0]));
      onArrival?.();
    }
    this.table.mark(summary);
  }

  absence(file, symbol) {
    if (file === null || symbol === null) return ["The address names no file and function. Choose one in the table."];
    const namesakes = this.functions.filter((each) => each.symbol === symbol).slice(0, 5);
    const links = namesakes.flatMap((each) => [" ", element("a", { href: addressOf(each) }, each.file)]);
    return [`This report has no function ${symbol} in ${file}.`, links.length ? " One of that name is in:" : null, links];
  }

  // Opens a function of the same file, and goes to the line that `lineOf` finds in its model.
  goTo(symbol, lineOf) {
    const arrive = () => {
      const line = lineOf(this.model);
      if (line >= 0) this.chooseLine(line);
      byId("code").scrollIntoView({ block: "nearest" });
    };
    const target = this.find(this.summary.file, symbol);
    if (target === this.summary) {
      if (this.model) arrive();
    } else if (target) {
      this.onArrival = arrive;
      location.hash = addressOf(target);
    }
  }

  chooseLine(line) {
    this.line = Math.min(Math.max(line, 0), this.model.length - 1);
    for (const view of this.views) view.mark();
  }

  chooseValue(value) {
    this.value = value;
    for (const view of this.views) view.mark();
  }
}

const data = JSON.parse(byId("data").textContent);
unpack(data.table).then((functions) => new Page(data, functions));
