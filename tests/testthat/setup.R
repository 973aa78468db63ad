# On a slow machine a progress bar would appear, and fail a test that expects silence.
withr::local_options(cli.progress_show_after = Inf, .local_envir = testthat::teardown_env())
