withr::local_options(cli.progress_show_after = 1e6, .local_envir = teardown_env())
