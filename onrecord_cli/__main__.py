from onrecord_cli.main import main

main(prog_name="onrecord")
