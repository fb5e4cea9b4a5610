// Touches a gate's picture as a phone would. Points are in the picture's own pixels.
window.finger = (type, pointerId, x, y) => {
  const view = document.getElementById("view");
  const box = view.getBoundingClientRect();
  const scale = box.width / view.width;
  const at = { clientX: box.left + x * scale, clientY: box.top + y * scale };
  view.dispatchEvent(new PointerEvent(`pointer${type}`, { pointerId, pointerType: "touch", ...at }));
};
0;
