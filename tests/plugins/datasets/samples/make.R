# Writes the samples from haven into the current folder.
library(haven)

seen <- as.POSIXct("2001-02-03 06:00", tz = "UTC") + 86400 * 0:3
class <- labelled(c(1, 2, 3, 2), c(a = 1, b = 2, "\u00e9" = 3))
w <- labelled(c(1.5, 2.5, 3.5, 4.5), NULL)
spss <- data.frame(w, h = labelled_spss(c(10, 20, 99, 40), c(refused = 99), na_values = 99), seen, class)
write_sav(spss, "haven.sav")
write_sav(spss, "haven.zsav", compress = "zsav")
write_dta(data.frame(w, h = labelled(c(10, 20, tagged_na("a"), 40), c(refused = tagged_na("a"))), seen, class),
          "haven.dta")

codes <- data.frame(
  scale = labelled(c(1, 2, 5, 1), c(low = 1, high = 5)),
  ranged = labelled_spss(c(-9, 1, -7, 2), NULL, na_range = c(-9, -1)),
  twin = labelled(c(1, 2, 1, 2), c(other = 1, other = 2)),
  day = as.Date("2001-02-03") + 0:3,
  class = labelled_spss(c("NA", "x", "EU", "EU"), NULL, na_values = "x"))
write_sav(codes, "codes.sav")
write_sav(codes[c(1, 3), ], "codes-new.sav")
