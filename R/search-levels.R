# The levels nearest to `start`, within the range of `seen`, at which `response` meets `goal`. Both
# are in the target's standard deviations. The response may be rough, so this searches clouds of
# points that shrink around the best so far.
search_levels <- function(response, goal, start, seen, cloud = 250) {
  ends <- apply(seen, 2, range)
  spread <- column_spread(seen)
  # Points are columns here.
  confine <- function(points) pmin(pmax(points, ends[1, ]), ends[2, ])
  origin <- confine(start)
  at_origin <- response(t(origin))
  direction <- if (goal > at_origin) 1 else -1
  cost <- function(points) {
    value <- direction * response(t(points))
    short <- if (is.finite(goal)) direction * goal - value else -value
    miss <- if (is.finite(goal)) pmax(short, 0, -short - 0.02) else short
    # Distance is cheap, so it only decides between points that do about equally well.
    miss + 1e-3 * sqrt(colSums(((points - start) / spread)^2))
  }
  # Slides each point along its line from the start, to where a straight response meets the goal.
  aim <- function(points) {
    stretch <- 1.0001 * (goal - at_origin) / (response(t(points)) - at_origin)
    stretch[!is.finite(stretch)] <- 1
    confine(origin + (points - origin) * rep(stretch, each = nrow(points)))
  }
  best <- consensus <- origin
  for (radius in 0.7^(0:15)) {
    steps <- matrix(stats::rnorm(cloud * length(start)), length(start))
    steps <- radius * (ends[2, ] - ends[1, ]) * steps * (stats::runif(length(steps)) < 0.6)
    points <- cbind(best, consensus, confine(best + steps), replace_each(best, origin))
    if (is.finite(goal)) points <- cbind(points, aim(points))
    leaders <- points[, order(cost(points))[1:25], drop = FALSE]
    best <- leaders[, 1]
    consensus <- confine(rowMeans(leaders))
  }
  # The goal lies on the way from the start to any point that is past it.
  for (width in c(1, 0.005)) {
    points <- best + outer(origin - best, seq(0, width, length.out = 201))
    best <- points[, which.min(cost(points))]
  }
  confine(best)
}

# A copy of `x` for each of its elements, with that one taken from `y`.
replace_each <- function(x, y) {
  copies <- matrix(x, length(x), length(x))
  diag(copies) <- y
  copies
}
