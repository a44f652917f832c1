# Writes from_r.json, the numbers that the tests expect. From the top folder: Rscript tests/regression/from_r.R
suppressMessages({library(emmeans); library(car); library(sandwich); library(MASS)})
read <- function(name) read.csv(paste0("tests/datasets/", name, ".csv"), stringsAsFactors = TRUE)
births <- transform(read("birthwt"), race = factor(paste0("r", race)), visits = ordered(pmin(ftv, 2)))
chicks <- transform(read("chicks"), Diet = factor(Diet))
duncan <- read("duncan"); moore <- read("moore"); cars <- read("mtcars"); quine <- read("quine")
baumann <- read("baumann"); women <- read("women"); teeth <- transform(read("teeth"), dose = factor(dose))
tight <- glm.control(1e-12, 100)
out <- list()

# Rows of estimate, SE, limits and p.
rows <- function(x, ...) {
  s <- as.data.frame(summary(x, infer = TRUE, ...)); se <- match("SE", names(s))
  unname(as.matrix(s[c(se - 1, se, se + 2, se + 3, ncol(s))]))
}
coefs <- function(m, v = vcov(m)) {
  t <- lmtest::coeftest(m, v); unname(cbind(t[, 1:2], confint(t), t[, 4]))
}
# Later level minus earlier, in the order 2 - 1, 3 - 1, 3 - 2.
pairwise <- function(grid) { x <- pairs(grid); x@linfct <- -x@linfct; x }

# Effects, from the mean row of the model matrix with the data changed.
mean_row <- function(m, data) colMeans(model.matrix(delete.response(terms(m)), data, xlev = m$xlevels))
moved <- function(data, name, by) { data[[name]] <- data[[name]] + by; data }
set <- function(data, name, to) { data[[name]][] <- to; data }
slope <- function(m, data, name, row = mean_row) (row(m, moved(data, name, .5)) - row(m, moved(data, name, -.5)))
gaps <- function(m, data, name, row = mean_row) {
  l <- levels(data[[name]])
  t(sapply(l[-1], function(to) row(m, set(data, name, to)) - row(m, set(data, name, l[1]))))
}
effective_clusters <- function(m, l, cluster) {
  x <- model.matrix(m); pulls <- x %*% solve(crossprod(x), t(l))
  shares <- lapply(split(as.data.frame(pulls), cluster), function(own) solve(crossprod(pulls), crossprod(as.matrix(own))))
  spread <- sum(sapply(shares, function(p) sum(diag(p %*% p)) + sum(diag(p))^2))
  min(nrow(l) * (nrow(l) + 1) / spread, length(shares) - 1)
}
effect <- function(m, l, v = vcov(m), df = df.residual(m), cluster = NULL) {
  l <- rbind(l); b <- drop(l %*% coef(m)); s <- l %*% v %*% t(l); f <- drop(b %*% solve(s, b)) / nrow(l)
  if (!is.null(cluster) && nrow(l) > 1) {
    eta <- effective_clusters(m, l, cluster); df <- eta - nrow(l) + 1; f <- f * df / eta
  }
  ss <- drop(b %*% solve(l %*% vcov(m) %*% t(l), b))
  list(b = I(unname(b)), se = I(unname(sqrt(diag(s)))), p = pf(f, nrow(l), df, lower.tail = FALSE),
       eta2 = ss / (ss + df.residual(m)))
}
of_mixed <- function(m, data, x, g, ...) setNames(list(
  effect(m, slope(m, data, x), ...), effect(m, gaps(m, data, g), ...),
  effect(m, gaps(m, data, g, function(m, d) slope(m, d, x)), ...)), c(x, g, paste0(x, ":", g)))
m <- lm(prestige ~ education + income * type, duncan)
stopifnot(all.equal(effect(m, slope(m, duncan, "income"))$b[[1]],
                    rows(emtrends(m, ~1, "income", weights = "proportional"))[1], check.attributes = FALSE))
out$effects$classical <- of_mixed(m, duncan, "income", "type")
out$effects$hc3 <- of_mixed(m, duncan, "income", "type", v = vcovHC(m))
m <- lm(weight ~ Time * Diet, chicks)
out$effects$cluster <- of_mixed(m, chicks, "Time", "Diet", v = vcovJK(m, ~Chick, center = "estimate"), df = 49,
                                cluster = chicks$Chick)
m <- glm(low ~ lwt * race + smoke, binomial, births, control = tight)
out$effects$logistic <- of_mixed(m, births, "lwt", "race", df = Inf)
m <- glm(Days ~ Eth * Age, poisson, quine, control = tight)
out$effects$overdispersed <- list(Eth = effect(m, gaps(m, quine, "Eth"), vcovHC(m)),
                                  Age = effect(m, gaps(m, quine, "Age"), vcovHC(m)))
m <- lm(mpg ~ wt * hp * qsec, cars)
out$effects$three_numbers <- list(wt = effect(m, slope(m, cars, "wt")),
  "wt:hp" = effect(m, slope(m, cars, "hp", function(m, d) slope(m, d, "wt"))))
m <- lm(mpg ~ wt + I(wt^2), cars)
out$effects$square <- list(wt = effect(m, slope(m, cars, "wt")), "wt^2" = effect(m, c(0, 0, 1)))
m <- lm(conformity ~ status * fcategory, moore)
out$effects$two_factors <- list(status = effect(m, gaps(m, moore, "status")),
                                fcategory = effect(m, gaps(m, moore, "fcategory")))

# Means, and Type III tests.
for (w in c("proportional", "equal"))
  out$means[[w]] <- rows(suppressMessages(emmeans(m, ~fcategory, weights = w)))
type3 <- function(formula, data) {
  old <- options(contrasts = c("contr.sum", "contr.poly")); on.exit(options(old))
  a <- Anova(lm(formula, data), type = 3); last <- nrow(a); a <- cbind(a, a[[1]] / (a[[1]] + a[last, 1]))
  unname(as.matrix(a[-c(1, last), 3:5]))
}
out$type3$factors <- type3(conformity ~ status * fcategory, moore)
out$type3$covariate <- type3(prestige ~ income * type, transform(duncan, income = income - mean(income)))
standardised <- function(m, data, name) rows(regrid(suppressMessages(
  emmeans(m, name, counterfactuals = name, data = data)), family(m)$link), type = "response")[, c(1, 3, 4)]
m <- glm(low ~ lwt + race * smoke, binomial, births, control = tight)
out$standardised$logistic <- standardised(m, births, "race")
out$standardised$poisson <- standardised(glm(Days ~ Eth + Age, poisson, quine, control = tight), quine, "Age")

# Contrasts of three levels or more.
families <- function(grid) list(
  tukey = rows(pairwise(grid), adjust = "tukey"), none = rows(pairwise(grid), adjust = "none"),
  holm = summary(pairwise(grid), adjust = "holm")$p.value,
  reference = summary(contrast(grid, "trt.vs.ctrl"), adjust = "holm")$p.value,
  consecutive = summary(contrast(grid, "consec"), adjust = "holm")$p.value,
  weights = rows(contrast(grid, list(c(-1, .5, .5, rep(0, nrow(grid@grid) - 3))))))
m <- lm(bwt ~ race + smoke + lwt, births)
out$contrasts$linear <- families(emmeans(m, ~race))
out$contrasts$hc3 <- families(emmeans(m, ~race, vcov. = vcovHC(m)))
m <- lm(weight ~ Time + Diet, chicks)
out$contrasts$cluster <- families(emmeans(m, ~Diet, vcov. = vcovJK(m, ~Chick, center = "estimate"), df = 49))
m <- glm(low ~ race + smoke + lwt, binomial, births, control = tight)
out$contrasts$logistic <- families(emmeans(m, ~race))
merged <- function(a, b) deviance(update(m, data = within(births, race[race == b] <- a))) - deviance(m)
out$likelihood_ratios <- c(merged("r1", "r2"), merged("r1", "r3"), merged("r2", "r3"))
out$contrasts$ordinal <- families(emmeans(ordinal::clm(visits ~ race + age, data = births), ~race))
m <- nnet::multinom(visits ~ race + age, births, Hess = TRUE, reltol = 1e-15, maxit = 1000, trace = FALSE)
keep <- paste0("2:", colnames(coef(m)))
out$contrasts$multinomial <- families(emmeans(
  qdrg(~ race + age, births, coef(m)["2", ], vcov(m)[keep, keep], df = Inf), ~race))
m <- lm(len ~ supp * dose, teeth)
out$within <- rows(pairwise(emmeans(m, ~ dose | supp)), adjust = "tukey")

# d. With a covariate, the SD is still that of the groups.
d <- effectsize::cohens_d(len ~ relevel(supp, "VC"), data = teeth)
out$d$two_groups <- c(d$Cohens_d, d$CI_low, d$CI_high)
grid <- emmeans(lm(post1 ~ group + pre1, baumann), ~group)
out$d$adjusted <- rows(pairwise(grid))[, 1] / sigma(lm(post1 ~ group, baumann))
out$d$within <- out$within[, 1] / sigma(m)

# Crude estimates, on the rows that the adjusted model has; fits by group; several outcomes.
part <- births[-(1:10), ]
crude <- function(fit) do.call(rbind, lapply(c("race", "lwt", "smoke"), function(x) fit(x)[-1, ]))
out$crude$logistic <- crude(function(x) coefs(glm(reformulate(x, "low"), binomial, part, control = tight)))
out$crude$hc3 <- crude(function(x) { m <- lm(reformulate(x, "bwt"), part); coefs(m, vcovHC(m)) })
out$by <- lapply(split(births, births$race), function(each) coefs(lm(bwt ~ lwt + smoke, each)))
out$outcomes <- sapply(c("post1", "post2", "post3"),
  function(y) coefs(lm(reformulate("group", y), baumann)), simplify = FALSE)
m <- glm(low ~ I(lwt / 10) + smoke, binomial, births, control = tight)
out$per <- unname(exp(c(coef(m)[2], confint(profile(m, del = .02, maxsteps = 300))[2, ])))

# Negative binomial tests and limits, with theta estimated again in each constrained fit.
nb <- function(formula) glm.nb(formula, quine, control = glm.control(1e-10, 100))
full <- nb(Days ~ Eth + Age); ratio <- function(m) full$twologlik - m$twologlik
quine$n <- 1 * (quine$Eth == "N"); quine$one <- 1; quine$ages <- model.matrix(~Age, quine)[, -1]
limits <- function(refit, b) sapply(c(-.7, .7), function(side)
  uniroot(function(at) ratio(refit(at)) - qchisq(.95, 1), sort(c(b, b + side)), tol = 1e-9)$root)
out$negative_binomial <- list(
  tests = c(ratio(nb(Days ~ Age)), ratio(nb(Days ~ Eth))),
  limits = rbind(limits(function(at) nb(Days ~ 0 + n + ages + offset(at * one)), coef(full)[1]),
                 limits(function(at) nb(Days ~ Age + offset(at * n)), coef(full)[2])))

parts <- sapply(names(out), function(key) sprintf('"%s": %s', key, jsonlite::toJSON(out[[key]], digits = I(9), auto_unbox = TRUE)))
writeLines(c("{", paste(parts, collapse = ",\n"), "}"), "tests/regression/from_r.json")
