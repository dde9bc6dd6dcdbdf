test_that("any network reads back the same from any layout", {
  withr::local_seed(1)
  genes <- c("NA", "007", "CYCB1;1", "ARG5,6", "1e5", "{x}", paste0("g", 1:14))
  for (i in 1:5) {
    links <- matrix(stats::rbinom(120, 1, 0.3), 6, dimnames = list(sample(genes, 6), genes))
    all <- as.data.frame(as.table(links), stringsAsFactors = FALSE)[sample(120), ]
    from <- all[all$Freq == 1, 1]
    to <- all[all$Freq == 1, 2]
    rows <- function(by, members, between, sep) {
      lists <- vapply(split(members, by), paste, "", collapse = sep)
      paste0(names(lists), between, lists)
    }
    grid <- function(x) {
      c(paste(c("", colnames(x)), collapse = "\t"), rows(rownames(x)[row(x)], x, "\t", "\t"))
    }
    results <- list(
      edges_in(paste(from, to, sep = "\t")),
      edges_in(paste(from, to)),
      edges_in(c("My network", "", "Target Gene\t TF", paste(to, from, sep = "\t"))),
      edges_in(c("\"\",\"from\",\"to\"", sprintf("%d,\"%s\",\"%s\"", seq_along(to), from, to))),
      edges_in(c("tf\ttarget", paste(seq_along(to), from, to, sep = "\t"))),
      edges_in(do.call(paste, c(all, sep = "\t")), "gold.tsv.gz"),
      edges_in(c("regulator\ttarget\tedge", do.call(paste, c(all, sep = "\t")))),
      edges_in(c("gene\tregulators", rows(to, from, "\t", "; "))),
      edges_in(c("TF\ttargets", rows(from, to, "\t", ","))),
      edges_in(rows(from, to, " pd ", " "), "x.sif"),
      edges_in(paste(from, "pd", to, sep = "\t")),
      edges_in(rows(from, to, "\t\t", "\t"), "x.GMT.gz"),
      edges_in(grid(links), regulators_in = "rows"),
      edges_in(grid(t(links)), regulators_in = "columns")
    )
    for (k in seq_along(results)) {
      expect_identical(sort(results[[k]]), sort(paste(from, to)), info = paste(i, k))
    }
  }
})

test_that("signs come from words and numbers, and a contradiction is unknown", {
  lines <- c("A\tx\tActivation\t111", "A\ty\tRepression\t112", "B\tx\tUnknown\t113")
  expect_identical(edges_in(lines), c("A x 1", "A y -1", "B x NA"))
  expect_identical(edges_in(c(lines, "A\tx\tRepression\t114"))[1], "A x NA")
  expect_identical(edges_in(c("tf,target,mor", "A,x,-0.5", "A,y,0")), c("A x -1", "A y NA"))
  expect_identical(edges_in(c("A\tx\t+", "A\ty\t-")), c("A x 1", "A y -1"))
  expect_identical(edges_in(c("A\tx\t1", "A\ty\t-1", "B\tx\t0")), c("A x 1", "A y -1"))
  expect_identical(edges_in(c("A activates x y", "B inhibits x", "C"), "n.sif")[3], "B x -1")
  expect_identical(edges_in(c("TF,target,weight", "A,x,0.25", "A,y,1")), c("A x 0.25", "A y 1"))
})

test_that("headers are told from edges", {
  expect_identical(edges_in(c("Gene1,Gene2", "A,x")), "A x")
  expect_identical(edges_in(c("Gene1,Gene2", "Gene2,Gene3")), c("Gene1 Gene2", "Gene2 Gene3"))
  expect_identical(edges_in(c("A,x", "B,TF", "C,y")), c("A x", "B TF", "C y"))
  expect_identical(edges_in(c("7157\t1026\t1", "7157\t581\t0", "4609\t12\t1"))[2], "4609 12")
  path <- text_file(c("boss,worker", "A,x"))
  expect_match(said_by(read_network(path)), "boss.*worker.*`header`")
  expect_identical(quiet_network(path, header = TRUE)$target, "x")
  expect_identical(quiet_network(path, regulator = "worker", target = "boss")$target, "A")
})

test_that("an unclear or broken file is an error", {
  expect_fails_with(edges_in(c(",A,B", "x,0,1", "y,1,1")), "matrix.*regulators_in")
  expect_fails_with(edges_in(c("tf,target", "A,x", "B", "C,y")), "line 3")
  expect_fails_with(edges_in(c("tf,target", "A,x", "B,y,z", "C,y")), "line 3")
  for (mark in c("#REF!", "n/a")) {
    expect_fails_with(edges_in(c(paste0("A,x,", mark), "A,y,1", "B,x,0")), "line 1 is no number")
  }
  expect_fails_with(edges_in("tf,target"), "no edges")
  expect_fails_with(edges_in(c("A", "B")), "column of regulators and a column of targets")
  expect_fails_with(edges_in(c("tf,target", "A,x"), sign = "mor"), "`sign` names no column")
})

test_that("the public networks read", {
  edges <- function(pattern, ...) {
    path <- list.files(shared_path("mirror"), pattern, recursive = TRUE, full.names = TRUE)
    quiet_network(path, ...)
  }
  expect_identical(nrow(edges("BOTH", regulators_in = "columns")), 11486L)
  expect_identical(nrow(edges("MacIsaac")), 3811L)
  expect_identical(nrow(edges("ChIP-seq")), 100139L)
  expect_identical(do.call(paste, edges("gs_regulations")[1, ]), "spoIIID cotJB 1")
  expect_identical(nrow(edges("connectf")), 139560L)
  expect_identical(do.call(paste, edges("yeat")[1, ]), "YFL021W YDR079W")
  expect_warning(human <- edges("Regnetwork"), "1-Dec")
  expect_identical(nrow(human), 192072L)
})
