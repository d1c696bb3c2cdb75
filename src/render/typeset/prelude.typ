#let tw-text(body, ..style) = math.class("normal", box(text(font: "New Computer Modern", ligatures: false, ..style, body)))
#let tw-key(body) = tw-text(body, weight: "bold")
#let tw-code(body) = tw-text(body, font: "DejaVu Sans Mono", size: 0.85em)
#let tw-meta(body) = tw-text(body, style: "italic")
#let tw-rule(body) = tw-text(smallcaps(body), size: 0.8em)
#let tw-fail(body) = text(fill: rgb("#bf0000"), body)
#let tw-sign(body) = math.class("normal", body)
#let tw-line(body) = box(height: 1.15em, inset: (bottom: 0.3em), baseline: 0.3em, align(bottom, box({
  set text(top-edge: "baseline", bottom-edge: "baseline")
  show math.equation: set text(top-edge: "baseline", bottom-edge: "baseline")
  box(body)
})))
#let tw-rows(..rows) = box(stack(..rows.pos().map(row => align(center, tw-line(row)))))
// An inference: its label, its conclusion, and then each row of premises as an array.
#let tw-infer(label, conclusion, ..rows) = (label: label, conclusion: conclusion, rows: rows.pos())
// Gives a tree's size, the ends of its conclusion, and its parts with their places from the bottom left.
#let tw-lay-out(tree) = {
  let is-leaf = type(tree) != dictionary
  let body = if is-leaf { tree } else { tree.conclusion }
  if body.func() == math.equation { body = tw-line(body) }
  let (width, height) = measure(body)
  if is-leaf { return (width: width, height: height, from: 0pt, to: width, parts: ((0pt, 0pt, body),)) }
  let em = measure(h(1em)).width
  let (parts, top, bar, left, right) = (((-width / 2, 0pt, body),), height + 0.45 * em, width, -width / 2, width / 2)
  for row in tree.rows.rev() {
    let (laid, x) = ((), 0pt)
    for premise in row {
      laid.push((x, tw-lay-out(premise)))
      x += laid.last().at(1).width + 1.5 * em
    }
    let (from, to) = (laid.first().at(1).from, laid.last().at(0) + laid.last().at(1).to)
    if tree.rows.len() > 1 { (from, to) = (0pt, x - 1.5 * em) }
    let shift = -(from + to) / 2
    for (x, premise) in laid {
      parts += premise.parts.map(((dx, dy, part)) => (shift + x + dx, top + dy, part))
    }
    (bar, left, right) = (calc.max(bar, to - from), calc.min(left, shift), calc.max(right, shift + x - 1.5 * em))
    top += calc.max(..laid.map(it => it.at(1).height)) + if tree.rows.len() > 1 { 0.3 * em } else { 0pt }
  }
  let label = tw-line(tree.label)
  parts.push((-bar / 2, height + 0.22 * em, line(length: bar, stroke: 0.4pt)))
  parts.push((bar / 2 + 0.4 * em, height - 0.3 * em, label))
  (left, right) = (calc.min(left, -bar / 2), calc.max(right, bar / 2 + 0.4 * em + measure(label).width))
  (width: right - left, height: top, from: -width / 2 - left, to: width / 2 - left,
    parts: parts.map(((x, y, part)) => (x - left, y, part)))
}
#let tw-draw(laid) = box(width: laid.width, height: laid.height, for (x, y, part) in laid.parts {
  place(bottom + left, dx: x, dy: -y, box(width: measure(part).width + 0.1pt, part))
})
// A page of `width: auto` offers endless room, of which no share can be taken.
#let tw-is-endless(room) = room.width.pt() == calc.inf
#let tw-piece(caption, tree) = block(breakable: false, above: 1.1em, below: 1em, inset: (top: 0.5em), layout(room => {
  let laid = tw-lay-out(tree)
  let factor = calc.min(room.width.pt() / laid.width.pt(), 0.85 * room.height.pt() / laid.height.pt(), 1) * 100%
  assert(factor == 100% or "never-shrink" not in sys.inputs, message: "a tree does not fit")
  block(width: if tw-is-endless(room) { auto } else { 100% }, {
    if caption != none { block(below: 0.5em, caption) }
    align(center, scale(factor, reflow: true, origin: top + left, tw-draw(laid)))
  })
}))
// Items that fill lines. In endless room, a line is as long as in an article, or as the widest item needs.
#let tw-fill(items, margin, arrange) = layout(room => {
  let (items, width) = (items(), 100%)
  if tw-is-endless(room) {
    let widest = calc.max(0pt, ..items.map(item => measure(item).width)) + margin.to-absolute()
    width = calc.min(measure(arrange(items)).width, calc.max(34.5em.to-absolute(), widest)) + 0.1pt
  }
  block(width: width, arrange(items))
})
#let tw-rules(..trees) = tw-fill(() => trees.pos().map(tree => tw-draw(tw-lay-out(tree))), 0pt, rules => {
  align(center, par(leading: 1.6em, justify: false, first-line-indent: 0pt, rules.join(h(2.5em, weak: true))))
})
#let tw-flow(margin, spread, name, lead, ..items) = block(above: 0.6em, below: 0.6em, inset: (bottom: 0.3em), {
  tw-fill(() => items.pos().map(box), margin, items => align(left, par(justify: false, hanging-indent: margin,
    first-line-indent: 0pt, box(width: margin, box(name) + h(1fr) + box(lead)) + items.join(h(spread, weak: true)))))
})
#let tw-title(body) = block(sticky: true, above: 2em, text(size: 1.2em, body))
#let tw-heading(body) = block(sticky: true, above: 2.2em, stroke: 0.4pt, inset: 0.3em, body)
#let tw-lines(margin, stays, ..rows) = block(sticky: stays, breakable: not stays, above: 0.8em, below: 0.8em, stack(spacing: 0.1em,
  ..rows.pos().map(((number, row)) => tw-line(box(width: margin, h(1fr) + number + h(calc.min(margin.em, 1) * 1em)) + row))))
// An empty block would not end the run of those that stay with it.
#let tw-room(height) = block(breakable: false, height: height, line(length: 0pt, stroke: white))
