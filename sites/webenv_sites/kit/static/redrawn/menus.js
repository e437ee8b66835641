if (drawn.menus) document.documentElement.classList.add("top-menus");
