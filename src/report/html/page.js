addEventListener("DOMContentLoaded", () => {
  const buttons = document.querySelectorAll("#filters button");
  const cards = [...document.querySelectorAll("#findings article")];
  const choose = (chosen) => {
    buttons.forEach((button) => button.setAttribute("aria-pressed", button === chosen));
    cards.forEach((card) => (card.hidden = chosen.value !== "" && !card.dataset.codes.split(" ").includes(chosen.value)));
    const shown = cards.filter((card) => !card.hidden).length;
    document.getElementById("shown").textContent = `${shown.toLocaleString("en")} shown`;
  };
  buttons.forEach((button) => button.addEventListener("click", () => choose(button)));
  document.getElementById("filters").hidden = false;
  choose(buttons[0]);
});
