namespace bobbin {}
