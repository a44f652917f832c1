# The works that a report may cite, under the key that cite() takes. Above each is what it was checked against.
# In an article's title, *italic*, ^superscript^ and ~subscript~ are marked so.

hc3:
  # R's sandwich, ?vcovCL
  - id: mackinnon1985
    authors: MacKinnon, J. G.; White, H.
    year: 1985
    title: Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample properties
    journal: Journal of Econometrics
    volume: 29
    issue: 3
    pages: 305–325
    doi: 10.1016/0304-4076(85)90158-7
  # R's car, ?hccm; title, issue and DOI from reference lists in public GitHub repositories
  - id: long2000
    authors: Long, J. S.; Ervin, L. H.
    year: 2000
    title: Using heteroscedasticity consistent standard errors in the linear regression model
    journal: The American Statistician
    volume: 54
    issue: 3
    pages: 217–224
    doi: 10.1080/00031305.2000.10474549

breusch_pagan:
  # R's lmtest, ?bptest; issue and DOI from reference lists in public GitHub repositories
  - id: breusch1979
    authors: Breusch, T. S.; Pagan, A. R.
    year: 1979
    title: A simple test for heteroscedasticity and random coefficient variation
    journal: Econometrica
    volume: 47
    issue: 5
    pages: 1287–1294
    doi: 10.2307/1911963
  # R's lmtest, ?bptest; issue and DOI from reference lists in public GitHub repositories
  - id: koenker1981
    authors: Koenker, R.
    year: 1981
    title: A note on studentizing a test for heteroscedasticity
    journal: Journal of Econometrics
    volume: 17
    issue: 1
    pages: 107–112
    doi: 10.1016/0304-4076(81)90062-2

cluster_jackknife:
  # Reference lists in public GitHub repositories
  - id: mackinnon2023
    authors: MacKinnon, J. G.; Nielsen, M. Ø.; Webb, M. D.
    year: 2023
    title: Fast and reliable jackknife and bootstrap methods for cluster-robust inference
    journal: Journal of Applied Econometrics
    volume: 38
    issue: 5
    pages: 671–694
    doi: 10.1002/jae.2969

bca:
  # R's boot, ?boot.ci; issue, DOI and pages without the discussion from reference lists in public GitHub repositories
  - id: efron1987
    authors: Efron, B.
    year: 1987
    title: Better bootstrap confidence intervals
    journal: Journal of the American Statistical Association
    volume: 82
    issue: 397
    pages: 171–185
    doi: 10.1080/01621459.1987.10478410

expanded_bootstrap:
  # from reference lists in public GitHub repositories
  - id: hesterberg2015
    authors: Hesterberg, T. C.
    year: 2015
    title: "What teachers should know about the bootstrap: Resampling in the undergraduate statistics curriculum"
    journal: The American Statistician
    volume: 69
    issue: 4
    pages: 371–386
    doi: 10.1080/00031305.2015.1089789

firth:
  # Reference lists in public GitHub repositories
  - id: firth1993
    authors: Firth, D.
    year: 1993
    title: Bias reduction of maximum likelihood estimates
    journal: Biometrika
    volume: 80
    issue: 1
    pages: 27–38
    doi: 10.1093/biomet/80.1.27
  # Reference lists in public GitHub repositories
  - id: heinze2002
    authors: Heinze, G.; Schemper, M.
    year: 2002
    title: A solution to the problem of separation in logistic regression
    journal: Statistics in Medicine
    volume: 21
    issue: 16
    pages: 2409–2419
    doi: 10.1002/sim.1047

aicc:
  # Reference lists in public GitHub repositories
  - id: hurvich1989
    authors: Hurvich, C. M.; Tsai, C.-L.
    year: 1989
    title: Regression and time series model selection in small samples
    journal: Biometrika
    volume: 76
    issue: 2
    pages: 297–307
    doi: 10.1093/biomet/76.2.297

johnson_neyman:
  # Reference lists in public GitHub repositories
  - id: johnson1936
    authors: Johnson, P. O.; Neyman, J.
    year: 1936
    title: Tests of certain linear hypotheses and their application to some educational problems
    journal: Statistical Research Memoirs
    volume: 1
    pages: 57–93

holm:
  # R's stats, ?p.adjust; issue from reference lists in public GitHub repositories
  - id: holm1979
    authors: Holm, S.
    year: 1979
    title: A simple sequentially rejective multiple test procedure
    journal: Scandinavian Journal of Statistics
    volume: 6
    issue: 2
    pages: 65–70

fdr:
  # R's stats, ?p.adjust; issue from reference lists in public GitHub repositories
  - id: benjamini1995
    authors: Benjamini, Y.; Hochberg, Y.
    year: 1995
    title: "Controlling the false discovery rate: A practical and powerful approach to multiple testing"
    journal: "Journal of the Royal Statistical Society: Series B (Methodological)"
    volume: 57
    issue: 1
    pages: 289–300
    doi: 10.1111/j.2517-6161.1995.tb02031.x

tukey:
  # SciPy, stats.tukey_hsd; DOI from reference lists in public GitHub repositories
  - id: tukey1949
    authors: Tukey, J. W.
    year: 1949
    title: Comparing individual means in the analysis of variance
    journal: Biometrics
    volume: 5
    issue: 2
    pages: 99–114
    doi: 10.2307/3001913
  # SciPy, stats.tukey_hsd; DOI from reference lists in public GitHub repositories
  - id: kramer1956
    authors: Kramer, C. Y.
    year: 1956
    title: Extension of multiple range tests to group means with unequal numbers of replications
    journal: Biometrics
    volume: 12
    issue: 3
    pages: 307–310
    doi: 10.2307/3001469

satterthwaite:
  # R's lmerTest, CITATION
  - id: kuznetsova2017
    authors: Kuznetsova, A.; Brockhoff, P. B.; Christensen, R. H. B.
    year: 2017
    title: "lmerTest package: Tests in linear mixed effects models"
    journal: Journal of Statistical Software
    volume: 82
    issue: 13
    pages: 1–26
    doi: 10.18637/jss.v082.i13

mixed:
  # R's lme4, CITATION
  - id: bates2015
    authors: Bates, D.; Mächler, M.; Bolker, B.; Walker, S.
    year: 2015
    title: Fitting linear mixed-effects models using lme4
    journal: Journal of Statistical Software
    volume: 67
    issue: 1
    pages: 1–48
    doi: 10.18637/jss.v067.i01

mixed_r2:
  # R's performance, ?r2_nakagawa
  - id: nakagawa2013
    authors: Nakagawa, S.; Schielzeth, H.
    year: 2013
    title: A general and simple method for obtaining *R*^2^ from generalized linear mixed-effects models
    journal: Methods in Ecology and Evolution
    volume: 4
    issue: 2
    pages: 133–142
    doi: 10.1111/j.2041-210x.2012.00261.x
  # R's insight, ?get_variance
  - id: johnson2014
    authors: Johnson, P. C. D.
    year: 2014
    title: Extension of Nakagawa & Schielzeth’s *R*^2^~GLMM~ to random slopes models
    journal: Methods in Ecology and Evolution
    volume: 5
    issue: 9
    pages: 944–946
    doi: 10.1111/2041-210X.12225

gls:
  # R's nlme, CITATION
  - id: pinheiro2000
    authors: Pinheiro, J. C.; Bates, D. M.
    year: 2000
    title: Mixed-effects models in S and S-PLUS
    publisher: Springer
    doi: 10.1007/b98882

within_correlation:
  # Pingouin, rm_corr
  - id: bakdash2017
    authors: Bakdash, J. Z.; Marusich, L. R.
    year: 2017
    title: Repeated measures correlation
    journal: Frontiers in Psychology
    volume: 8
    article: 456
    doi: 10.3389/fpsyg.2017.00456

ordinal:
  # R's ordinal, ?income; DOI and pages without the discussion from reference lists in public GitHub repositories
  - id: mccullagh1980
    authors: McCullagh, P.
    year: 1980
    title: Regression models for ordinal data
    journal: "Journal of the Royal Statistical Society: Series B (Methodological)"
    volume: 42
    issue: 2
    pages: 109–127
    doi: 10.1111/j.2517-6161.1980.tb01109.x

brant:
  # R's car, ?poTest; issue and DOI from reference lists in public GitHub repositories
  - id: brant1990
    authors: Brant, R.
    year: 1990
    title: Assessing proportionality in the proportional odds model for ordinal logistic regression
    journal: Biometrics
    volume: 46
    issue: 4
    pages: 1171–1178
    doi: 10.2307/2532457

mediation:
  # R's psych, ?Garcia; edition and year from reference lists in public GitHub repositories
  - id: hayes2022
    authors: Hayes, A. F.
    year: 2022
    title: "Introduction to mediation, moderation, and conditional process analysis: A regression-based approach"
    edition: 3rd
    publisher: Guilford Press

moderated_mediation:
  # Reference lists in public GitHub repositories
  - id: hayes2015
    authors: Hayes, A. F.
    year: 2015
    title: An index and test of linear moderated mediation
    journal: Multivariate Behavioral Research
    volume: 50
    issue: 1
    pages: 1–22
    doi: 10.1080/00273171.2014.962683

tjur:
  # R's performance, ?r2_tjur; DOI from a reference list in a public GitHub repository
  - id: tjur2009
    authors: Tjur, T.
    year: 2009
    title: "Coefficients of determination in logistic regression models—A new proposal: The coefficient of
      discrimination"
    journal: The American Statistician
    volume: 63
    issue: 4
    pages: 366–372
    doi: 10.1198/tast.2009.08210

cohen:
  # R's effectsize, ?chisq_to_phi; publisher from reference lists in public GitHub repositories
  - id: cohen1988
    authors: Cohen, J.
    year: 1988
    title: Statistical power analysis for the behavioral sciences
    edition: 2nd
    publisher: Lawrence Erlbaum Associates

alpha:
  # R's psych, ?alpha; issue and DOI from reference lists in public GitHub repositories
  - id: cronbach1951
    authors: Cronbach, L. J.
    year: 1951
    title: Coefficient alpha and the internal structure of tests
    journal: Psychometrika
    volume: 16
    issue: 3
    pages: 297–334
    doi: 10.1007/BF02310555

numpy:
  # NumPy, CITATION.bib; issue from reference lists in public GitHub repositories
  - id: harris2020
    authors: Harris, C. R.; Millman, K. J.; van der Walt, S. J.; Gommers, R.; Virtanen, P.; Cournapeau, D.; Wieser,
      E.; Taylor, J.; Berg, S.; Smith, N. J.; Kern, R.; Picus, M.; Hoyer, S.; van Kerkwijk, M. H.; Brett, M.;
      Haldane, A.; Fernández del Río, J.; Wiebe, M.; Peterson, P.; Gérard-Marchant, P.; Sheppard, K.; Reddy, T.;
      Weckesser, W.; Abbasi, H.; Gohlke, C.; Oliphant, T. E.
    year: 2020
    title: Array programming with NumPy
    journal: Nature
    volume: 585
    issue: 7825
    pages: 357–362
    doi: 10.1038/s41586-020-2649-2

scipy:
  # SciPy, CITATION.bib; issue from reference lists in public GitHub repositories
  - id: virtanen2020
    authors: Virtanen, P.; Gommers, R.; Oliphant, T. E.; Haberland, M.; Reddy, T.; Cournapeau, D.; Burovski, E.;
      Peterson, P.; Weckesser, W.; Bright, J.; van der Walt, S. J.; Brett, M.; Wilson, J.; Millman, K. J.; Mayorov,
      N.; Nelson, A. R. J.; Jones, E.; Kern, R.; Larson, E.; Carey, C. J.; Polat, İ.; Feng, Y.; Moore, E. W.;
      VanderPlas, J.; Laxalde, D.; Perktold, J.; Cimrman, R.; Henriksen, I.; Quintero, E. A.; Harris, C. R.;
      Archibald, A. M.; Ribeiro, A. H.; Pedregosa, F.; van Mulbregt, P.; SciPy 1.0 Contributors
    year: 2020
    title: "SciPy 1.0: Fundamental algorithms for scientific computing in Python"
    journal: Nature Methods
    volume: 17
    issue: 3
    pages: 261–272
    doi: 10.1038/s41592-019-0686-2

matplotlib:
  # matplotlib.__bibtex__; DOI from a list in a public GitHub repository
  - id: hunter2007
    authors: Hunter, J. D.
    year: 2007
    title: "Matplotlib: A 2D graphics environment"
    journal: Computing in Science & Engineering
    volume: 9
    issue: 3
    pages: 90–95
    doi: 10.1109/MCSE.2007.55
