# cmake -DFOLDER=… -DOUTPUT=… -P embed.cmake writes the definition of `assets()`, with each file as a raw string.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(source "#include \"webapp/page/assets.h\"\n\nnamespace bobbin::webapp {\n\nconstexpr Asset kAssets[] = {\n")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND source "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
string(APPEND source "};\n\nstd::span<const Asset> assets() { return kAssets; }\n\n}\n")
file(WRITE ${OUTPUT} "${source}")
