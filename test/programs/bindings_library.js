addToLibrary({
  $libraryHelper: () => {
    _malloc(7002);
  },
  from_library__deps: ["$libraryHelper"],
  from_library: () => {
    libraryHelper();
  },
});
