from laptime.cli import main

main()
