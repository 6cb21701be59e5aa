// One cycle of leak_classes.cpp. Each line that a finding must name has a comment
// "finding: BYTES BLOCKS OBJECTS CLASS" with its figures for a cycle.
module.exports = function cycleOf(app) {
  const scene = new app.Scene();
  const mesh = () => new app.Mesh();

  function showThumbnails() {
    for (let i = 0; i < 3; i++) {
      const thumbnail = mesh(); // finding: 1824 9 3 Mesh
      thumbnail.load();
    }
  }
  function showShadow() {
    mesh(); // finding: 408 2 1 Mesh
  }
  function showModel() {
    const model = mesh();
    model.load();
    model.indices(); // finding: 32 2 1 IntList
    model.delete();
  }
  function decorate() {
    scene.texture(); // finding: 904 2 1 Texture
    scene.newBox(); // finding: 48 1 1 Box
    for (let i = 0; i < 2; i++) void scene.box; // finding: 96 2 2 Box
    new app.Light(); // finding: 16 1 1 Light
    new app.Light().delete();
  }

  return function cycle() {
    showThumbnails();
    showShadow();
    showModel();
    decorate();
    app.newIndices(); // finding: 32 2 1 IntList
    app.addLayer();
    app.loadLevel();
    app.linkNodes();
  };
};
