package value

import "bytes"

// A clock is the time that follows a date.
type clock struct {
	seconds  int    // from the date's midnight in UTC, so perhaps negative or past a day
	fraction []byte // of a second, without the zeros that end it
}

// scanTime reads the likes of T10:30:00.5+01:00 and 10:30 PM UTC.
func (c *clock) scanTime(text []byte) bool {
	rest := bytes.TrimLeft(text, " T,:")
	if len(rest) == 0 {
		return text[0] == ' '
	}
	if len(rest) == len(text) {
		return false
	}
	var numbers [3]int // hours, minutes and seconds
	count := 0
	for more := true; more && count < len(numbers); count++ {
		var digits []byte
		digits, rest = cutDigits(rest)
		if len(digits) == 0 || len(digits) > 2 {
			return false
		}
		numbers[count] = whole(digits)
		rest, more = bytes.CutPrefix(rest, []byte{':'})
	}
	if count == len(numbers) && len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') {
		c.fraction, rest = cutDigits(rest[1:])
		c.fraction = bytes.TrimRight(c.fraction, "0")
	}
	hours, rest, isTwelveHour := cutHalfOfDay(numbers[0], rest)
	offset, ok := scanZone(rest)
	c.seconds = (hours*60+numbers[1]-offset)*60 + numbers[2]
	isTime := count > 1 || isTwelveHour || text[0] == 'T'
	return ok && isTime && hours <= 24 && numbers[1] < 60 && numbers[2] <= 60
}

// cutHalfOfDay applies an AM or PM that starts text.
func cutHalfOfDay(hours int, text []byte) (_ int, rest []byte, found bool) {
	word, rest := cutLetters(trimBlanks(text))
	switch {
	case hours > 12:
	case bytes.EqualFold(word, []byte("am")):
		return hours % 12, rest, true
	case bytes.EqualFold(word, []byte("pm")):
		return hours%12 + 12, rest, true
	}
	return hours, text, false
}

// scanZone returns the minutes east of UTC. A time without a zone is taken as it stands.
func scanZone(text []byte) (minutes int, ok bool) {
	name, rest := cutLetters(trimBlanks(text))
	switch string(name) {
	case "", "Z", "z", "UTC", "GMT":
	default:
		return 0, false
	}
	if len(rest) == 0 {
		return 0, true
	}
	sign := rest[0]
	digits, rest := cutDigits(rest[1:])
	switch {
	case sign != '+' && sign != '-':
		return 0, false
	case len(digits) == 4:
		minutes = 60*whole(digits[:2]) + whole(digits[2:])
	case len(digits) == 2 && len(rest) == 3 && rest[0] == ':':
		minutes = 60 * whole(digits)
		digits, rest = cutDigits(rest[1:])
		minutes += whole(digits)
	case len(digits) == 1 || len(digits) == 2:
		minutes = 60 * whole(digits)
	default:
		return 0, false
	}
	if sign == '-' {
		minutes = -minutes
	}
	return minutes, len(rest) == 0
}
