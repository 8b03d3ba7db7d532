package sniff

import (
	"fmt"
	"strings"
	"testing"

	"relstream/internal/core/ident"
	"relstream/internal/core/value"
	"relstream/internal/format/delimited"
)

func sampleOf(text string) Sample {
	head, _ := delimited.NewSource(strings.NewReader(text), false).Head()
	return Sample{File: "t", Head: head}
}

// A sniffCase is a file, and its layout in a few words or the words of the question that it raises.
type sniffCase struct {
	text    string
	options Options
	refs    ident.References
	want    string
}

func describe(f Findings) string {
	words := []string{fmt.Sprintf("%s/%d%s", f.Separator, f.Width, f.Rest)}
	if f.Names != nil {
		words = append(words, strings.Join(f.Names, "+"))
	}
	if f.Quote != f.Separator.Dialect().Quote {
		words = append(words, "quote:"+string(f.Quote))
	}
	if f.Ragged {
		words = append(words, "ragged")
	}
	for what, lines := range [][]string{f.Titles, f.Footers} {
		for range lines {
			words = append(words, []string{"title", "footer"}[what])
		}
	}
	return strings.Join(words, " ")
}

func checkCases(t *testing.T, cases []sniffCase) {
	t.Helper()
	for _, c := range cases {
		switch c.options.FileName {
		case "":
			c.options.FileName = "t.txt"
		case "-":
			c.options.FileName = ""
		}
		f, err := Sniff([]Sample{sampleOf(c.text)}, c.options, c.refs)
		question, asks := strings.CutPrefix(c.want, "? ")
		switch {
		case err != nil && (!asks || !strings.Contains(err.Error(), question)):
			t.Errorf("%.90q: %v; want %q", c.text, err, c.want)
		case err == nil && describe(f) != c.want:
			t.Errorf("%.90q: got %q, want %q", c.text, describe(f), c.want)
		}
	}
}

var (
	byName   = ident.References{Names: []string{"name"}}
	csvFile  = Options{FileName: "t.csv"}
	piped    = Options{FileName: "-"}
	headed   = Options{Header: HasHeader}
	headless = Options{Header: NoHeader}
)

const (
	askHeader    = "? --header or --no-header"
	askWhichOne  = "? --separator"
	manyCapitals = "AF,Afghanistan\nAL,Albania\nDZ,Algeria\nAD,Andorra\nAO,Angola\n" +
		"AR,Argentina\nAM,Armenia\nAU,Australia\nAT,Austria\n"
)

func TestSeparators(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "V1\tK1,K3\nV2\tK2,K4\nV1\tK5,K6\n", want: "tab/2"},
		{text: "1,a\tb\n2,c\n3,d\n", want: "comma/2"},
		{text: "1,\"a\tb\"\n2,\"c\td\"\n", want: "comma/2"},
		{text: "\"a\tb\";1\n\"c\td\";2\n", want: "semicolon/2"},
		{text: "Smith, John;42\nDoe, Jane;7\n", want: "semicolon/2"},
		{text: "a;1,5\nb;2,25\n", want: "semicolon/2"},
		{text: "1,5;2,5\n3,5;4,25\n", want: "semicolon/2"},
		{text: "x;y\n1,5;2,5\n3,5;4,25\n", want: "semicolon/2 x+y"},
		{text: "1,a;b,c\n2,d,e\n", want: "comma/3"},
		{text: "1,\"a;b\"\n2,\"c;d\"\n", want: "comma/2"},
		{text: "id,genres\n1,a|b\n2,c|d\n", want: "comma/2 id+genres"},
		{text: "id,genres\n" + strings.Repeat("1,a|b|c\n", 200), want: "comma/2 id+genres"},
		{text: "1,你好，世界\n2,再见，朋友\n", want: "comma/2"},
		{text: "1|Smith, J|x|\n2|Doe, J|y|\n", want: "bar/3"},
		{text: "1,a,\n2,b,\n", want: "comma/3"},
		{text: "1\ta\t\n2\tb\t\n", want: "tab/3"},
		{text: "1\t\n2\tb\n3\t\n4\t\n", want: "tab/2"},
		{text: "a\tb\n1\t\n2\t\n3\t\n", want: "tab/2 a+b"},
		{text: "1::Up::Comedy|Family\n2::Heat::Crime\n", want: "::/3"},
		{text: "1, Ada Lovelace\n2, Bo\n", want: "comma/2"},
		{text: "1, Ada\n2, Bo\n3 Cy\n4, Di\n", want: "comma/2"},
		{text: "1,2\n3\n4,5\n", want: "comma/2"},
		{text: "sep=;\n1,5;2\n", want: "semicolon/2 title"},
		{text: "1,a|b\n2,c|d\n", want: "? both comma and bar"},
		{text: "a,b;c\nd,e;f\n", options: headless, want: "? both comma and semicolon"},
		{text: "1,a|b\n2,c|d\n", options: Options{Separator: "|", Header: NoHeader}, want: "bar/2"},
	})
}

func TestBlanks(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "1 Ada 1,5\n2 Bo 2,5\n", refs: ident.References{Width: 3}, want: "blanks/3"},
		{text: "1 Ada 1,500\n2 Bo 700\n3 Cy 2,000\n", want: "blanks/3"},
		{text: "1 Ada\n2 Bo 20\n3 Cy 21\n", want: "blanks/3"},
		{text: "x y\n1.5 2\n3 4.5\n", options: csvFile, want: "blanks/2 x+y"},
		{text: "Room 12\nRoom 14\nRoom 12\n", options: Options{FileName: "t.csv", Header: NoHeader}, want: "comma/1"},
		{text: "1 Ada\n2 Bo\n", options: piped, want: askWhichOne},
		{text: "1 Ada\n2 Bo\n", options: piped, refs: ident.References{Width: 2}, want: "blanks/2"},
		{text: "\"a\" \"b\"\n\"r 1\" 1 2\n\"r 2\" 3 4\n", want: "blanks/3 +a+b quote:double"},
		{text: "# x y\n1 2\n3 4\n", want: "blanks/2 x+y"},
		{text: "# Some points\n1 2\n3 4\n", want: "blanks/2"},
		{text: "a\tb  c\n1  2\t\t3\n4\t5 6\n7 8 9\n1\t2\t3\t\n", want: "blanks/3 a+b+c"},

		// The rest of a row.
		{text: "Acme, Inc 1\nBolt 2\n", refs: ident.References{Key: ident.Last}, want: "blanks/2before-last"},
		{text: "Tencent 3\nRed Star 1\n", refs: ident.References{Key: ident.Last}, want: "blanks/2before-last"},
		{text: "Tencent 3\nBig Red Star 1\nOld Blue Moon 2\n", refs: ident.References{Key: ident.Last},
			want: "blanks/2before-last"},
		{text: "name id\nBig Red Star 1\nOld Blue Moon 2\n", refs: ident.References{Key: ident.Last},
			want: "blanks/2before-last name+id"},
		{text: "name id\nBig Red Star 1\n", refs: ident.References{Names: []string{"id"}, KeyName: "id"},
			want: "blanks/2before-last name+id"},
		{text: "id city\n5 Hong Kong\n6 New York\n", refs: ident.References{Key: 1},
			want: "blanks/2after-first id+city"},
		{text: "id name age\n1 Ada 19\n", refs: ident.References{Key: 1}, want: "blanks/3 id+name+age"},
		{text: "Cities of China\nid city\n5 Hong Kong\n6 Xian\n", refs: ident.References{Key: 1},
			want: "blanks/2after-first id+city title"},
		{text: "1 Ada 19\n", refs: ident.References{Key: 1, Width: 3}, want: "blanks/3"},
	})
}

func TestOneColumn(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "3,861\n1,471\n376\n654\n", options: piped, want: askWhichOne},
		{text: "3,861\n1,471\n376\n654\n", options: piped, refs: ident.References{Width: 2}, want: "comma/2 ragged"},
		{text: "1\n2\n", want: "tab/1"},
		{text: "1\t\n2\t\n", want: "tab/1"},
		{text: "name\nSmith, John\nDoe, Jane\n", refs: byName, want: "tab/1 name"},
		{text: "name\nHong Kong\nNew York\n", refs: byName, want: "tab/1 name"},
		{text: "name\nHong Kong\nNew York\n", options: headed, want: "tab/1 name"},
		{text: "name\n\"Smith, John\"\nDoe\n", refs: byName, want: "tab/1 name quote:double"},
		{text: "first name\nAda\nBo\n", refs: ident.References{Names: []string{"first name"}},
			want: "tab/1 first name"},
		{text: "remark\nok\nsmall, cheap\nbig, dear\nfine, then\n", options: headed, want: "tab/1 remark"},
		{text: "when\n2024-01-31 10:00:00\n2024-02-01 11:30:00\n", want: "tab/1 when"},
		{text: "std::vector\nstd::map\nstd::set\n", options: headless, want: "tab/1"},
		{text: "price\n1,5\n2,25\n", want: askWhichOne},
		{text: "price\n1,5\n2,25\n", refs: ident.References{Names: []string{"price"}}, want: "tab/1 price"},
		{text: "tags\nx,1\ny,2\n", options: piped, want: askWhichOne},
		{text: "H,one\nD,1,2,3\nD,4,5,6\nD,7,8,9\nD,1,2,3,4\n", options: headed, want: "comma/2 H+one"},
		{text: "# one\n# two\nthree\n", options: headless, want: "tab/1"},
		{text: "# A remark\n1\n2\n", want: "tab/1"},
	})
}

func TestQuoting(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "\"k\"\t\"n\"\n\"a\"\t1\n\"b\"\t2\n", want: "tab/2 k+n quote:double"},
		{text: "k\tn\n\"5\"\" disk\"\t1\nplain\t2\n", want: "tab/2 k+n quote:double"},
		{text: "k\tn\n\"a, b\"\t1\nplain\t2\n", want: "tab/2 k+n quote:double"},
		{text: "k\tn\n\"a\nb\"\t1\n" + strings.Repeat("plain\t2\n", 900), want: "tab/2 k+n quote:double"},
		{text: "k\tn\n\"Help\"\t1\nLow\t2\n", want: "tab/2 k+n"},
		{text: "k\tn\n\"a, b\"\t1\n\"Odd\" tales\t2\n", want: "tab/2 k+n"},
		{text: "k\tn\n\"opens\t1\nplain\t2\ncloses\"\t3\n", want: "tab/2 k+n"},
		{text: "k\tn\n5\" disk\t1\n3\" disk\t2\n", want: "tab/2 k+n"},
		{text: "k,n\n\"say \\\"no\\\"\",1\nplain,2\n", want: "comma/2 k+n quote:backslash"},
		{text: "k,n\n\"C:\\dir\\\",1\n\"D:\\\",2\n", want: "comma/2 k+n"},
		{text: "k,n\n\"Odd\" tales,1\nLow,2\n", want: "comma/2 k+n quote:none"},
		{text: "k,n\n\"2\"x,1\nLow,2\n", want: "comma/2 k+n"},
		{text: "k,n\n\"never closed,1\nLow,2\n", want: "comma/2 k+n"},
		{text: "k,n\n\"a\",1\n", options: Options{Quote: delimited.NoQuotes}, want: "comma/2 k+n quote:none"},
	})
}

func TestHeaders(t *testing.T) {
	checkCases(t, []sniffCase{
		// By type.
		{text: "a,b\n1,NA\n2,NA\n", want: "comma/2 a+b"},
		{text: "who,when\nx,2024-01-31\n", want: "comma/2 who+when"},
		{text: "Who,Share\nx,9%\ny,$10\n", want: "comma/2 Who+Share"},
		{text: ",score\n0,1.5\n1,2.5\n", want: "comma/2 +score"},
		{text: "id,,\n1,2,3\n", want: "comma/3 id++"},
		{text: "Who,Paid\nAda,true\nBo,false\n", want: "comma/2 Who+Paid"},
		{text: "D123456,4000000\n5,4000001\n", want: "comma/2"},
		{text: "#ff0000,1\n#00ff00,2\n", want: "comma/2"},
		{text: "Ada\t1,2,3\nBo\t4\nCy\t5\n", want: "tab/2"},
		{text: "1,ill\n2,3\n4,5\n", want: "comma/2"},

		// Numbers as names.
		{text: "Land,2019,2020\nPeru,1.5,2.5\nChad,3.5,4.5\nFiji,5.5,6.5\n", want: "comma/3 Land+2019+2020"},
		{text: "Land,2019,2020\nPeru,1500,2500\nChad,3500,1200\n", want: askHeader},
		{text: "0,1,2\n" + strings.Repeat("0.5,1.5,2.5\n", 9), want: "comma/3 0+1+2"},
		{text: "Land,1/22/20,1/23/20\nPeru,0,1\n", want: "comma/3 Land+1/22/20+1/23/20"},
		{text: "1,2,3\n4,5,6\n", want: "comma/3"},
		{text: "1,2,3\n1.5,2.5,3.5\n", want: "comma/3"},
		{text: "0,1\n1,2\n2,0\n", want: "comma/2"},
		{text: "0,0,0\n" + strings.Repeat("0.5,1.5,2.5\n", 9), want: "comma/3"},
		{text: "Ada,2019,2020\nBo,2001,2005\n", want: "comma/3"},
		{text: "a,2000\nb,300\nc,950\n", want: "comma/2"},

		// By letter case, length and repetition.
		{text: "who,where\nAda,Oslo\nBo,Lima\n", want: "comma/2 who+where"},
		{text: "Abbreviation,Land\n" + manyCapitals, want: "comma/2 Abbreviation+Land"},
		{text: "Who,Paid\n" + strings.Repeat("Ada,Yes\nBo,No\n", 9), want: "comma/2 Who+Paid"},
		{text: "a,b\nx,y\na,z\n", want: "comma/2"},
		{text: "a,b\n", want: askHeader},
		{text: "a,b\nx,y\na,b\n", want: askHeader},
		{text: "Ada,Oslo\nBo,Lima\nCy,Rome\n", want: askHeader},
		{text: "Hong Kong,China\nLima,Peru\nOslo,Norway\nRome,Italy\n", want: askHeader},
		{text: "ST,State\n" + manyCapitals, want: askHeader},
		{text: strings.Repeat("placebo\ndrug\ndrug\n", 20), want: "tab/1"},
		{text: strings.Repeat("placebo,none\nAspirin,High\nAspirin,High\n", 20), want: askHeader},
		{text: "n\n1\nn\n2\nn\n3\n", want: "tab/1 n"},
		{text: "Ada\tAda\tAda\nbo\tbo\tbo\ncy\tcy\tcy\n", want: askHeader},
		{text: "#1\n#2\n#1\n#3\n", options: headless, want: "tab/1"},
		{text: "Ada,Oslo\nBo,Lima\n", options: Options{Lenient: true}, want: "comma/2"},

		// Placeholders.
		{text: "a,\nb,2\n", want: "comma/2"},
		{text: "a,NA\nb,2\n", want: "comma/2"},
		{text: "Ada,?\nBo,3\nCy,4\nDi,5\n", want: "comma/2"},
		{text: "Ada,unknown\nBo,3\nCy,4\n", want: "comma/2"},
		{text: "Name,Missing\nAda,3\n", want: askHeader},

		// The command and the flags.
		{text: "name,2019\nx,1\n", refs: byName, want: "comma/2 name+2019"},
		{text: "a,1\nb,2\nname,3\n", refs: byName, want: "comma/2"},
		{text: "who,where\nname,Oslo\n", options: headed, refs: byName, want: "comma/2 who+where"},
		{text: "id,v\n1,2\n", options: headless, want: "comma/2"},
		{text: "1,2\n3,4\n", options: headed, want: "comma/2 1+2"},
		{text: "a,b\n", refs: ident.References{Headers: [][]string{{"A", "B"}}}, want: "comma/2 a+b"},
		{text: "a,x\n", refs: ident.References{Headers: [][]string{{"a", "b"}}}, want: askHeader},

		// Of other forms.
		{text: "a,b\n1,2,3\n4,5,6\n", want: "comma/3 +a+b"},
		{text: "\"x\"\n\"1\",5\n\"2\",7\n", want: "comma/2 +x"},
		{text: "a,b\n1,2,3\n1,5,6\n", want: "comma/2 a+b"},
		{text: "name,age\nLee, Al,42\nDoe, Jo,7\n", want: "comma/2 name+age"},
		{text: "# depth,temp\n1,5.5\n", want: "comma/2 depth+temp"},
		{text: "##version 4\n#POS\tID\n12\trs1\n", want: "tab/2 POS+ID"},
		{text: "a|b\n---|---\n1|2\n", want: "bar/2 a+b title"},
		{text: "who,mass\n,kg\nAda,60\nBo,70\n", want: "? --header-rows 2"},
		{text: "who,mass\n,kg\nAda,60\nBo,70\n", options: Options{Header: HasHeader, HeaderRows: 2},
			want: "comma/2 who+mass title"},
		{text: "who,mass\nAl,ill\nAda,60\nBo,70\n", want: "comma/2 who+mass"},
		{text: "id\x01name\n1\x01Ada\n", want: `\x01/2 id+name`},
		{text: "#1\x01name\n#2\x01Ada\n", want: `\x01/2`},
	})
}

func TestTitles(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "Report\nfor May\nby me\na,b\n1,2\n", want: "comma/2 a+b title title title"},
		{text: "Report 2024\n1,2\n3,4\n", want: "comma/2 title"},
		{text: "Report,,\n1,2,3\n", want: "comma/3 Report++"},
		{text: "Report,,\n,,\n1,2,3\n", want: "comma/3 title"},
		{text: "Report,,\nAda,Oslo,Red\nBo,Lima,Blue\n", want: askHeader},
		{text: "# a\n# b\n# c\n1\t2\n", want: "tab/2"},
		{text: "# a, b\nk,n\nx,1\n", want: "comma/2 k+n title"},
		{text: "Exported,2024-01-31\na,b,c\n1,2,3\n", want: "comma/3 a+b+c title"},
		{text: "Account;1\nFrom;May\nTo;June\nBank;B\n\nday;item;sum\n1;tea;3\n",
			want: "semicolon/3 day+item+sum title title title title"},
		{text: "Account,4711,,\n,,,\nday,item,sum,tax\n1,tea,3,1\n", want: "comma/4 day+item+sum+tax title"},
		{text: "Pupil,,Result\nid,name,score\n1,Ada,9\n", want: "comma/3 id+name+score title"},
		{text: "Pupil,Result\nname,score\nAda,9\n", refs: byName, want: "comma/2 name+score title"},
		{text: "\"Rain\nby day\",\nday,mm\n1,5\n", want: "comma/2 day+mm title title"},
		{text: "Pupils by age\nid name age\n1 Ada 19\n", want: "blanks/3 id+name+age title"},
		{text: "All pupils\n1 Ada 19\n2 Bo 20\n", want: "blanks/3 title"},
		{text: "Report, 2024\n1\t2\n3\t4\n", want: "tab/2 title"},

		// Rows, good or bad, are none.
		{text: "1,a\n2\tb\n3\tc\n", want: "tab/2"},
		{text: "# of seats\t5\nengines\t2\n", want: "tab/2"},
		{text: "17\n1,2\n3,4\n", want: "comma/2"},
		{text: "1,2\n1,2,3\n4,5,6\n", want: "comma/3"},
		{text: "x,,\ny,a,1\nx,b,2\n", want: "comma/3"},
		{text: "a|b|c\n" + strings.Repeat("1|2|3\n", 9) + "y|z\n1|2\n", want: "bar/3 a+b+c"},
		{text: "name,score,\nAl,absent,\nBo,3,\nCy,4,\n", options: headed, want: "comma/2 name+score"},
	})
}

func TestShortRows(t *testing.T) {
	checkCases(t, []sniffCase{
		{text: "k,n,note\na,1,x\nb,2\nc,3\nd,4,y\n", want: "comma/3 k+n+note ragged"},
		{text: "k\tn\tnote\na\t1\nb\t2\n", want: "tab/3 k+n+note ragged"},
		{text: "1,a\n2,b,x\n3,c\n4,d,y\n5,e\n", want: "comma/3 ragged"},
		{text: "k,n,note\na,1,x\nb,2,y\nc,3\n", want: "comma/3 k+n+note"},
		{text: "k,n,note\n" + strings.Repeat("a,1,x\n", 99) + "b,2\nc,3\nd,4,y\n", want: "comma/3 k+n+note"},
		{text: "k,n,note\na,1,x\nb,y\nc,z\nd,4,y\n", want: "comma/3 k+n+note"},
		{text: "1,Acme, Inc\n2,Bolt\n3,Cog, Ltd\n4,Die\n5,Eel\n", want: "comma/2"},
		{text: "k n note\na 1 x\nb 2\nc 3\nd 4 y\n", want: "blanks/3 k+n+note"},
	})
}

func TestFooters(t *testing.T) {
	const items = "item,qty,price\ntea,3,0.33\njam,4,0.33\noil,5,0.33\n"
	checkCases(t, []sniffCase{
		{text: items + "Total,12,\n", want: "comma/3 item+qty+price footer"},
		{text: items + "Grand total:,,1.00\n", want: "comma/3 item+qty+price footer"},
		{text: items + "Total,12\n", want: "comma/3 item+qty+price footer"},
		{text: items + "TOTAL,12,0.99\n\nSource: the shop,,\nas of May,,\n",
			want: "comma/3 item+qty+price footer footer footer"},
		{text: "qty;item\n1.000,5;tea\n2;jam\n1.002,5;Summe\n", want: "semicolon/2 qty+item footer"},
		{text: items + "(3 rows)\n", want: "comma/3 item+qty+price footer"},
		{text: items + "\nPrinted by Ada\n", want: "comma/3 item+qty+price footer"},
		{text: items + "These prices were those of last year,,\n", want: "comma/3 item+qty+price footer"},
		{text: items + "Total,13,0.5\n", want: "comma/3 item+qty+price"},
		{text: items + "rye,12,0.99\n", want: "comma/3 item+qty+price"},
		{text: "firm,n\nA,0\nTotal,0\n", want: "comma/2 firm+n"},
		{text: items + "rye bread,,\n", want: "comma/3 item+qty+price"},
		{text: items + "rye br\n", want: "comma/3 item+qty+price"},
		{text: items + "Total,12,\n", options: Options{Footer: new(0)}, want: "comma/3 item+qty+price"},
	})
}

func TestFilesOfOneTable(t *testing.T) {
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"k,n\na,1\n", "May\nK,N\n", "b,2\n"}, "comma/2 k+n title"},
		{[]string{"k,n\n", "a,1\n"}, "comma/2 k+n"},
		{[]string{"Who,Where\nAda,Oslo\n", "Who,Where\nBo,Lima\n"}, "comma/2 Who+Where"},
		{[]string{"k,n\na,1\n", "n,k\n1,a\n"}, "same columns in the same order"},
		{[]string{"k,n\na,1\n", "k,n,m\na,1,2\n"}, "same columns in the same order"},
	} {
		var samples []Sample
		for _, text := range c.files {
			samples = append(samples, sampleOf(text))
		}
		f, err := Sniff(samples, Options{FileName: "t"}, ident.References{})
		if err == nil && describe(f) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q and %v, want %q", c.files, describe(f), err, c.want)
		}
	}
}

func FuzzSniff(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "sep=;\n", "#\n\"", "t\n\n a b\n1 2 3\n", "\"a\nb\",\t\n", "# x y\n1 2\nTotal 2\n\nNote: a\n",
		"a;b\n---;---\n1,5;$2\n(3);31.01.24\n", "k\tn\n\"\\\"\"\t1\n1\n2\n",
	} {
		f.Add(seed, "a", 1)
	}
	f.Fuzz(func(_ *testing.T, text, name string, n int) {
		var samples []Sample
		for part := range strings.SplitSeq(text, "\f") {
			sample := sampleOf(part)
			sample.Whole = n&4 == 0
			samples = append(samples, sample)
		}
		header := HeaderChoice(len(name) % 3)
		options := Options{Header: header, Lenient: n&8 != 0, HeaderRows: n >> 4 & 3, FileName: name}
		found, err := Sniff(samples, options, ident.References{Names: []string{name}, Key: n&3 - 1, Width: n >> 6 & 3})
		if err != nil || found.Width == 0 {
			return
		}
		source := delimited.NewSource(strings.NewReader(text), false)
		source.HoldEnd(0, func(last [][]byte, whole bool) (int, error) {
			return CountFooter(&found.Layout, last, whole)
		})
		rows := delimited.NewReader(source, &found.Layout, true)
		for rows.Next() {
			for column, t := range found.Types {
				value.NewReader(t).Read(rows.Field(column))
			}
		}
	})
}
