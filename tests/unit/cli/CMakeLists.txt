bobbin_test(cli_test bobbin_cli)
add_dependencies(cli_test bobbin)
target_compile_definitions(cli_test PRIVATE BOBBIN_PROGRAM="$<TARGET_FILE:bobbin>")
