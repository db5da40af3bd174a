// What a kernel's author asks first about the open function: its findings, registers, spills and occupancy.

class Summary {
  constructor(page, isChecked) {
    Object.assign(this, { page, isChecked });
  }

  open(summary, model) {
    Object.assign(this, { summary, model });
    byId("name").textContent = summary.name;
    byId("origin").textContent = [summary.file, summary.target, summary.build].filter(Boolean).join(" · ");
    document.title = `warplog: ${summary.name}`;
    const left = summary.severities.reduce((sum, count) => sum + count) - summary.findings.length;
    show(byId("findings"), [
      summary.findings.map((finding) => this.finding(finding)),
      left ? `and ${left.toLocaleString("en")} more, which warplog lint lists` : null,
    ]);
    show(byId("figures"), this.figures());
    const leftOut = summary.blocks
      ? "The code of this function was left out of the page. A report with --function has it."
      : "A binary has no instructions to show; its IR has.";
    byId("notes").textContent = [...summary.notes, model ? model.remark : leftOut].join(" ").trim();
  }

  finding({ check, severity, places }) {
    const place = (each, position) => [
      element(
        "div",
        {},
        position ? null : element("b", { class: severity }, `${severity} `),
        link(each.label, () => this.page.goTo(each.function, (model) => model.lineOf(each))),
        ` ${each.words} `,
        position ? null : element("span", { class: "faint" }, `[${check}]`),
      ),
      each.quote ? element("code", {}, each.quote) : null,
    ];
    return element("div", { class: "finding" }, places.flatMap(place));
  }

  figures() {
    const { summary, model } = this;
    const row = (label, content) => [element("span", { class: "faint" }, label), element("span", {}, content)];
    const listed = (parts) => parts.flatMap((part) => [", ", part]).slice(1);
    const peak = (bank) => this.button(bank, model.peaks[bank]?.registers ?? 0, model.peaks[bank] && summary.symbol);
    const spill = ([stored, reloaded, inLoops, place, quote]) =>
      element("div", {}, `${place || "no known line"}: ${stored} stored, ${reloaded} reloaded, ${inLoops} of these in loops `, element("code", {}, quote));
    return [
      summary.findings.length ? null : row("Findings", this.isChecked ? "none" : "not checked"),
      ...summary.figures.map(([label, words]) => row(label, words)),
      model?.spillTitle ? row("Spill code", [model.spillTitle, ...model.spills.map(spill)]) : null,
      model?.isCompiled ? row("Peaks in machine IR", listed(BANKS.map(peak))) : null,
      summary.vector === null ? null : row("Estimated registers", listed(BANKS.map((bank) => this.estimate(bank)))),
    ];
  }

  // It leads to what sets it. Machine IR has other figures, and a callee that is not in the module has no code.
  estimate(bank) {
    const { summary, model } = this, [owner, kind] = summary.causes[bank];
    const isShown = owner !== summary.symbol || (model && !model.isCompiled && kind !== "unknown" && summary[bank]);
    return this.button(bank, summary[bank], isShown && owner);
  }

  button(bank, registers, owner) {
    const words = `${registers} ${bank}`;
    if (!owner) return words;
    const click = () => this.page.goTo(owner, (model) => model.settingLine(bank));
    return element("button", { class: bank, title: "Go to what sets it", click }, words);
  }
}
