// The values that are live at the chosen line. At a bank's peak, the rules also say why.

const MAX_VALUES = 2000;
const MAX_TOUCHES = 40;

class LiveValues {
  constructor(page, roles) {
    Object.assign(this, { page, roles });
  }

  open(model) {
    this.model = model;
    byId("live").scrollTop = 0;
  }

  mark() {
    const { model, page: { line, value } } = this, pane = byId("live");
    const place = line < 0 ? "" : ` at ${model.positionOf(line)}`;
    show(byId("live-title"), [`Live values${place}`, element("small", {}, model.sourceOf(line))]);
    const quote = model.quoteOf(line) ? element("code", {}, model.quoteOf(line)) : null;
    show(byId("pinned"), [quote, this.setting(), value && this.touches(value)]);
    show(pane, line < 0 ? [] : BANKS.map((bank) => this.bank(bank)));
    const row = pane.querySelector("tr.chosen");
    if (row) scrollToShow(pane, row.getBoundingClientRect().top - pane.getBoundingClientRect().top + pane.scrollTop, row.offsetHeight);
  }

  // In the block that sets the estimate, why that is more than what is live.
  setting() {
    const { setting, blockOf, summary } = this.model;
    if (!setting || setting.block !== blockOf[this.page.line]) return null;
    const loads = setting.loads.length ? `The scheduler may start the ${counted(setting.loads.length, "marked load")} at once. ` : "";
    const cause = loads + (setting.hasTemporaries ? "The back end adds temporaries in this block. " : "");
    const figure = element("b", { class: "vector" }, `${counted(summary.vector, "vector register")} (estimate). `);
    return element("div", {}, figure, `${cause}Below is what is live in the order of the IR.`);
  }

  // It stays in view wherever its links lead.
  touches(value) {
    const list = (label, lines) => [
      label,
      ...lines.slice(0, MAX_TOUCHES).flatMap((line) => [this.link(line, label), " "]),
      lines.length > MAX_TOUCHES ? "… " : "",
    ];
    const state = this.model.isLive(value, this.page.line) ? "" : " is not live here.";
    const clear = link("Clear", () => this.page.chooseValue(null));
    const [written, read] = [list(" ● Written: ", value.writers), list(" ○ Read: ", value.readers)];
    return element("div", { class: "touches" }, element("b", {}, value.name), state, written, read, clear);
  }

  bank(bank) {
    const { registers, live } = this.model.liveAt(this.page.line, bank), peak = this.model.peaks[bank];
    if (!registers) return null;
    const reasons = new Map(
      peak?.line === this.page.line ? peak.values.map(([index, role, writer, reader]) => [index, { role, writer, reader }]) : [],
    );
    const titles = ["Value", "Regs", "Type", "Defined", ...(reasons.size ? ["Kept alive by", "Role"] : ["Reads"])];
    const isAll = this.model.isCompiled || registers === this.model.summary[bank];
    const remark = !reasons.size ? "" : isAll ? ": the peak" : `: the most that is live, below the figure of ${this.model.summary[bank]}`;
    const rest = live.length > MAX_VALUES ? element("p", {}, `and ${counted(live.length - MAX_VALUES, "more value")}`) : null;
    return element(
      "div",
      { "data-bank": bank },
      element("h4", { class: bank }, `${counted(registers, `${bank} register`)} (${this.model.basis})${remark}`),
      reasons.size ? this.summary(live, reasons) : null,
      element(
        "table",
        {},
        element("thead", {}, element("tr", {}, titles.map((title) => element("th", {}, title)))),
        element("tbody", {}, live.slice(0, MAX_VALUES).map((each) => this.row(each, reasons.get(each.value.index)))),
      ),
      rest,
    );
  }

  summary(live, reasons) {
    const totals = new Map();
    for (const { value, registers } of live) {
      const role = reasons.get(value.index)?.role;
      if (role) totals.set(role, (totals.get(role) ?? 0) + registers);
    }
    const entry = ([role, registers]) =>
      element("div", {}, element("b", {}, registers), role, element("span", { class: "faint" }, `: ${this.roles[role]}`));
    return element("div", { class: "roles" }, [...totals].sort((one, other) => other[1] - one[1]).map(entry));
  }

  row({ value, registers }, reason) {
    const isChosen = value === this.page.value, key = value.index;
    const writers = reason ? [reason.writer].filter((line) => line >= 0) : value.writers;
    const defined = writers.length > 1 ? counted(writers.length, "place") : writers.length ? this.link(writers[0], `w${key}`) : "entry";
    const why = reason ? [reason.reader < 0 ? "nothing" : this.link(reason.reader, `r${key}`), reason.role] : [value.readers.length];
    return element(
      "tr",
      { class: `value${isChosen ? " chosen" : ""}`, click: () => this.page.chooseValue(isChosen ? null : value) },
      element("td", { title: value.name }, element("button", { "data-key": key, "aria-pressed": isChosen }, value.name)),
      element("td", { class: "number" }, registers),
      element("td", { title: value.type, class: "faint" }, value.type),
      [defined, ...why].map((content) => element("td", {}, content)),
    );
  }

  link(line, key) {
    const follow = (event) => {
      event.stopPropagation();
      this.page.chooseLine(line);
    };
    const place = this.model.placeOf(line);
    return link(place, follow, { "data-key": `${key}-${line}`, title: `${place}\n${this.model.text[line]}` });
  }
}
