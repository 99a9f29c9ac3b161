#pragma once

// Runs the test cases that the command line selects, and gives the exit status.
int run_catch(int argc, char** argv);
