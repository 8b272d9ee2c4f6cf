#include "rm/cli/command_line.h"

int main(int argc, char** argv) { return bobbin::cli::run({argv + 1, argv + argc}); }
