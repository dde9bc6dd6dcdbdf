# Slurm and SnowParam() listen on sockets, and R's cannot be bound to one address. So their tests
# run in namespaces where loopback is the only network, and whose processes all end with the test.

namespaces <- c("--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc")

skip_unless_isolated <- function(programs = character()) {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed("callr")
  paths <- Sys.which(c("unshare", "ip", programs))
  testthat::skip_if_not(all(nzchar(paths)), paste("Needs", toString(names(paths))))
  status <- system2("unshare", c(namespaces, "true"), stdout = FALSE, stderr = FALSE)
  testthat::skip_if_not(status == 0, "Namespaces need root.")
}

# Gives the value of `fn(...)`, run by a new R in an empty folder. It can call these helpers.
run_isolated <- function(fn, ...) {
  folder <- withr::local_tempdir()
  environment(fn) <- globalenv()
  helpers <- normalizePath(testthat::test_path("helper-workers.R"))
  job <- list(fn = fn, args = list(...), helpers = helpers)
  saveRDS(job, file.path(folder, "job.rds"))
  code <- "library(regsets); job <- readRDS('job.rds'); source(job$helpers);
           saveRDS(suppressMessages(do.call(job$fn, job$args)), 'value.rds')"
  # With no address but 127.0.0.1, glibc resolves no name for Slurm.
  shell <- "ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost &&
            \"$0\" -e \"$1\"; exit $?"
  ran <- callr::run(
    "unshare",
    c(namespaces, "bash", "-c", shell, file.path(R.home("bin"), "Rscript"), gsub("\n", "", code)),
    wd = folder, env = c("current", R_LIBS = paste(.libPaths(), collapse = ":"), R_TESTS = ""),
    stderr_to_stdout = TRUE, error_on_status = FALSE, timeout = 400
  )
  if (!identical(ran$status, 0L)) stop("The isolated run failed:\n", ran$stdout)
  readRDS(file.path(folder, "value.rds"))
}

# Starts a cluster of one node, until `frame` returns. Only for run_isolated().
local_slurm <- function(frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  in_folder <- function(name) file.path(folder, name)
  settings <- c(
    ClusterName = "test", SlurmctldHost = "localhost(127.0.0.1)", SlurmUser = "root",
    CommunicationParameters = "NoInAddrAny,NoCtldInAddrAny", AuthType = "auth/none",
    CredType = "cred/none", ProctrackType = "proctrack/linuxproc", TaskPlugin = "task/none",
    MpiDefault = "none", MailProg = "/bin/true", SelectType = "select/cons_tres",
    SelectTypeParameters = "CR_CPU", SlurmdParameters = "config_overrides", ReturnToService = 2,
    SchedulerParameters = "batch_sched_delay=0,sched_interval=1", MessageTimeout = 60,
    StateSaveLocation = in_folder("state"), SlurmdSpoolDir = in_folder("spool"),
    SlurmctldPidFile = in_folder("slurmctld.pid"), SlurmdPidFile = in_folder("slurmd.pid"),
    NodeName = "localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000",
    PartitionName = "main Nodes=localhost Default=YES State=UP"
  )
  writeLines(paste0(names(settings), "=", settings), in_folder("slurm.conf"))
  withr::local_envvar(SLURM_CONF = in_folder("slurm.conf"), USER = "root", .local_envir = frame)
  logs <- in_folder(c("slurmctld.log", "slurmd.log"))
  daemons <- Map(
    function(program, log) callr::process$new(program, "-D", stdout = log, stderr = "2>&1"),
    c("slurmctld", "slurmd"), logs
  )
  withr::defer(for (daemon in daemons) daemon$kill(), frame)
  is_idle <- function() {
    callr::run("sinfo", c("--noheader", "--format=%T"), error_on_status = FALSE)$stdout == "idle\n"
  }
  has_died <- function() !all(vapply(daemons, function(daemon) daemon$is_alive(), NA))
  if (!wait_until(function() has_died() || is_idle()) || has_died()) {
    stop("Slurm did not start:\n", paste(unlist(lapply(logs, readLines)), collapse = "\n"))
  }
}

wait_until <- function(is_ready, seconds = 90) {
  deadline <- Sys.time() + seconds
  while (!is_ready()) {
    if (Sys.time() > deadline) {
      return(FALSE)
    }
    Sys.sleep(0.01)
  }
  TRUE
}

# Ridge regression, which first calls `before(y)`.
watched_learner <- function(before = function(y) NULL, lambda = 1) {
  force(before)
  force(lambda)
  learner_custom(
    fit = function(x, y) {
      before(y)
      x <- cbind(1, x)
      solve(crossprod(x) + diag(lambda, ncol(x)), crossprod(x, y))
    },
    predict = function(model, x) cbind(1, x) %*% model,
    importance = function(model) abs(model[-1])
  )
}

# A study in which a learner can tell gene03 by its levels.
marked_study <- function() {
  study <- simulate_time_course(regulators = 6, targets = 10, seed = 1)
  study$expression["gene03", ] <- study$expression["gene03", ] + 1e4
  study$data <- time_course(study$expression, study$samples, normalize = "none")
  study
}

# Calls `act` when it meets gene03, for as long as the file `flag` exists.
tripping_rule <- function(flag, act) {
  force(flag)
  force(act)
  rule_published(watched_learner(function(y) if (mean(y) > 1e3 && file.exists(flag)) act()))
}

# A fit without the functions of its learner, which are not identical once copied.
stored_results <- function(fit) {
  unclass(fit)[names(fit) != "rule"]
}

# Everything that takes a back-end, from the inputs of worker_inputs().
run_everything <- function(inputs, ...) {
  study <- inputs$study
  file <- withr::local_tempfile(fileext = ".tsv")
  custom <- rule_validated(watched_learner())
  suppressMessages(list(
    fit = find_sets(study$data, study$regulators, study$targets, seed = 1, ...),
    custom = stored_results(
      find_sets(study$data, study$regulators, study$targets[1:3], custom, seed = 1, ...)
    ),
    comparison = compare_predictors(
      study$data, study$regulators, study$gold, study$targets,
      seed = 1, ...
    ),
    edges = rank_edges(study$data, study$regulators, seed = 1, top = 50, ...),
    pairs = predict(inputs$classifier, top = 100, file = file, ...),
    pair_count = length(unique(readLines(file)))
  ))
}

worker_inputs <- function() {
  compendium <- simulate_compendium(seed = 1)
  list(
    study = simulate_time_course(regulators = 12, targets = 12, seed = 1),
    classifier = suppressMessages(
      edge_classifier(compendium$x, compendium$gold, landmarks = 30, seed = 1, threads = 2)
    )
  )
}

# Pair scores come from BLAS, whose rounding may follow its threads.
expect_same_results <- function(found, expected) {
  testthat::expect_identical(found[names(found) != "pairs"], expected[names(expected) != "pairs"])
  testthat::expect_equal(found$pairs, expected$pairs, tolerance = 1e-12)
}
