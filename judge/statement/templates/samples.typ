// Samples, dialogues and code. Every blank is kept, and a line is never wrapped without a mark.

#let rule = 0.5pt + luma(110)
#let shade = luma(242)
#let padding = 6pt
#let hook-width = 11pt
// Anything taller may go on to the next page.
#let unbroken-height = 8cm

// Drawn, so that it is not copied with the text.
#let hook = box(width: hook-width, height: 0.55em, curve(
  stroke: 0.5pt + luma(70),
  curve.move((1pt, 0pt)), curve.line((1pt, 3.5pt)), curve.line((7.5pt, 3.5pt)),
  curve.move((5.5pt, 1.7pt)), curve.line((7.5pt, 3.5pt)), curve.line((5.5pt, 5.3pt)),
))

#let expand-tabs(line) = line.split("\t").reduce((left, right) => {
  left + " " * (4 - calc.rem(left.clusters().len(), 4)) + right
})
#let lines-of(text) = text.split("\n").map(expand-tabs)
#let width-of(text) = measure(box(raw(text))).width

// Breaks after a blank if there is one in the second half of the row.
#let wrap(line, width) = {
  if width-of(line) <= width { return (line,) }
  let (rows, row, used) = ((), (), 0pt)
  for cluster in line.clusters() {
    if used + width-of(cluster) > width and row.len() > 0 {
      let blank = row.rev().position(it => it == " ")
      let cut = if blank != none and blank < row.len() / 2 { row.len() - blank } else { row.len() }
      rows.push(row.slice(0, cut).join())
      row = row.slice(cut)
      used = hook-width + row.map(width-of).sum(default: 0pt)
    }
    row.push(cluster)
    used += width-of(cluster)
  }
  (..rows, row.join())
}

#let listing(source, width) = {
  set align(left)
  set par(justify: false)
  set text(dir: ltr)
  for line in lines-of(source) {
    for (index, row) in wrap(line, width).enumerate() {
      let shown = box(if index > 0 { hook } + raw(row))
      block(spacing: 0pt, height: 1.1em, breakable: false, align(horizon, shown))
    }
  }
}

#let kept-together(body, width) = {
  block(breakable: measure(body, width: width).height > unbroken-height, spacing: 0.9em, body)
}

#let label(text) = std.text(size: 0.9em, strong(text))

#let code-block(text) = layout(size => kept-together(
  block(width: 100%, fill: shade, inset: padding, listing(text, size.width - 2 * padding)),
  size.width,
))

#let boxes(parts, width) = kept-together(
  grid(
    columns: (1fr,) * parts.len(),
    stroke: rule,
    inset: padding,
    grid.header(..parts.map(it => grid.cell(fill: shade, label(it.heading)))),
    ..parts.map(it => listing(it.text, width / parts.len() - 2 * padding)),
  ),
  width,
)

// Side by side, unless a line would have to be wrapped for it.
#let sample(node) = layout(size => {
  let lines = node.boxes.map(it => lines-of(it.text)).flatten()
  if lines.all(line => width-of(line) <= size.width / 2 - 2 * padding) { boxes(node.boxes, size.width) }
  else { for part in node.boxes { boxes((part,), size.width) } }
})

#let dialogue(node) = layout(size => {
  let turn((side, text)) = {
    let lines = listing(text, size.width / 2 - 2 * padding)
    if side == "reads" { (lines, []) }
    else if side == "writes" { ([], lines) }
    else { grid.cell(colspan: 2, stroke: rule, inset: padding, align(center, emph(text))) }
  }
  let turns = grid(
    columns: (1fr, 1fr),
    stroke: (x: rule),
    inset: (x: padding, y: 2.5pt),
    grid.header(..node.labels.map(it => grid.cell(fill: shade, stroke: rule, inset: padding, label(it)))),
    ..node.turns.map(turn).flatten(),
    grid.hline(stroke: rule),
  )
  kept-together(block(sticky: true, below: 0.6em, label(node.heading)) + turns, size.width)
})
