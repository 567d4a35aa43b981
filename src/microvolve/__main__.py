from microvolve.cli import main

main()
