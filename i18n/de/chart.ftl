# Die Wörter im Bild eines Diagramms.

other = Sonstige
count = Anzahl
count-of = { $column } (Anzahl)
blank = (leer)
series = Reihe { $number }
share = Anteil
trend = Trend
months = Jan. Feb. März Apr. Mai Juni Juli Aug. Sept. Okt. Nov. Dez.
month = { $month } { $year }
day = { $day }. { $month } { $year }
quarter = Q{ $quarter } { $year }
decimal-mark = ,
group-mark = {"."}
million = { $number } Mio.
billion = { $number } Mrd.
trillion = { $number } Bio.
percent = { $number } %
currency = { $number } { $symbol }
