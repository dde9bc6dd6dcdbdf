# Opens a page in headless Chromium and runs `script` at its end. Gives the `page` as it then is,
# and what was written to the `console`.
run_in_browser <- function(path, script = "", flags = "--dump-dom") {
  browser <- Sys.which("chromium")
  testthat::skip_if(!nzchar(browser), "chromium is not on the PATH")
  folder <- withr::local_tempdir()
  file <- function(name) file.path(folder, name)
  file.copy(path, file("page.html"))
  cat("<script>", script, "</script>", file = file("page.html"), append = TRUE)
  flags <- c(
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
    "--host-resolver-rules=MAP * ~NOTFOUND", paste0("--user-data-dir=", file("profile")),
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox", flags, file("page.html")
  )
  system2(
    browser, shQuote(flags),
    stdout = file("dom"), stderr = file("log"), env = paste0("TMPDIR=", shQuote(folder)),
    timeout = 90
  )
  list(
    page = if (file.size(file("dom")) > 0) xml2::read_html(file("dom"), encoding = "UTF-8"),
    console = grep(":CONSOLE", readLines(file("log")), value = TRUE)
  )
}

# A script that searches the report and clicks the first target that it lists.
search_and_open <- function(query) {
  sprintf("{
    const search = document.querySelector('#search');
    search.value = decodeURIComponent('%s');
    search.dispatchEvent(new Event('input'));
    document.querySelector('#target-table tbody button').click();
  }", utils::URLencode(enc2utf8(query), reserved = TRUE, repeated = TRUE))
}

texts_at <- function(page, xpath) {
  xml2::xml_text(xml2::xml_find_all(page, xpath))
}
