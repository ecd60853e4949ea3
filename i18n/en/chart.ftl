# The words in a chart's picture.

other = Other
count = Count
count-of = { $column } (count)
blank = (blank)
series = Series { $number }
share = Share
trend = Trend
months = Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec
month = { $month } { $year }
day = { $day } { $month } { $year }
quarter = Q{ $quarter } { $year }
decimal-mark = {"."}
group-mark = ,
million = { $number }M
billion = { $number }B
trillion = { $number }T
percent = { $number }%
currency = { $symbol }{ $number }
