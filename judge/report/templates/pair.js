// A click on a shared part scrolls the other source, so that its twin stands level with it.
const panes = [...document.querySelectorAll(".pane")];
const marksOf = (pane, passage) => [...pane.querySelectorAll(`mark[data-passage="${passage}"]`)];
const depthIn = (pane, mark) => mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;

panes.forEach((pane, side) => {
  pane.onclick = ({ target }) => {
    const other = panes[1 - side];
    const [ours, theirs] = [pane, other].map((each) => marksOf(each, target.dataset.passage));
    if (!ours.length || !theirs.length) return;
    for (const mark of document.querySelectorAll(".chosen")) mark.classList.remove("chosen");
    for (const mark of [...ours, ...theirs]) mark.classList.add("chosen");
    // The two may break their lines differently.
    const twin = theirs[Math.floor((ours.indexOf(target) * theirs.length) / ours.length)];
    other.scrollTop += depthIn(other, twin) - depthIn(pane, target);
  };
});

for (const pane of panes) pane.scrollTop = depthIn(pane, marksOf(pane, 1)[0] ?? pane) - pane.clientHeight / 3;
