from footy_dagster.cli import main

main()
