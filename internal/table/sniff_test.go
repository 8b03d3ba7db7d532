package table

import (
	"fmt"
	"strings"
	"testing"
)

func sniff(text string, o Options, wants Wants) string {
	head, _ := NewSource(strings.NewReader(text), false).Head()
	f, err := Sniff([]Sample{{Head: head}}, o, wants)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(fmt.Sprintf("%s/%d%s %s %s", f.Separator, f.Width, f.Rest, strings.Join(f.Names, "+"), strings.Repeat("title ", len(f.Titles))))
}

func TestSniff(t *testing.T) {
	name := Wants{Names: []string{"name"}}
	for _, c := range []struct {
		text  string
		wants Wants
		want  string
	}{
		// Separators.
		{text: "V1\tK1,K3\nV2\tK2,K4\nV1\tK5,K6\n", want: "tab/2"},
		{text: "1,a\tb\n2,c\n3,d\n", want: "comma/2"},
		{text: "Smith, John;42\nDoe, Jane;7\n", want: "semicolon/2"},
		{text: "a;1,5\nb;2,25\n", want: "semicolon/2"},
		{text: "1,5;2,5\n3,5;4,25\n", want: "semicolon/2"},
		{text: "1,a;b,c\n2,d,e\n", want: "comma/3"},
		{text: "1,\"a;b\"\n2,\"c;d\"\n", want: "comma/2"},
		{text: "id,genres\n1,a|b\n2,c|d\n", want: "comma/2 id+genres"},
		{text: "1,你好，世界\n2,再见，朋友\n", want: "comma/2"},
		{text: "1|Smith, J|x|\n2|Doe, J|y|\n", want: "bar/3"},
		{text: "1,a,\n2,b,\n", want: "comma/3"},
		{text: "1\ta\t\n2\tb\t\n", wants: Wants{Width: 3}, want: "tab/3"},
		{text: "1\t\n2\tb\n3\t\n4\t\n", want: "tab/2"},
		{text: "a\tb\n1\t\n2\t\n3\t\n", want: "tab/2 a+b"},
		{text: "1 Ada 1,5\n2 Bo 2,5\n", wants: Wants{Width: 3}, want: "blanks/3"},
		{text: "1 Ada 1,500\n2 Bo 700\n3 Cy 2,000\n", want: "blanks/3"},
		{text: "1, Ada Lovelace\n2, Bo\n", want: "comma/2"},
		{text: "1, Ada\n2, Bo\n3 Cy\n", want: "comma/2"},
		{text: "Acme, Inc 1\nBolt 2\n", wants: Wants{Key: Last}, want: "blanks/2before-last"},

		// One column.
		{text: "1\n2\n", want: "tab/1"},
		{text: "1\t\n2\t\n", want: "tab/1"},
		{text: "name\nSmith, John\nDoe, Jane\n", wants: name, want: "tab/1 name"},
		{text: "name\nHong Kong\nNew York\n", wants: name, want: "tab/1 name"},
		{text: "name\n\"Smith, John\"\nDoe\n", wants: name, want: "comma/1 name"},
		{text: "first name\nAda\nBo\n", wants: Wants{Names: []string{"first name"}}, want: "tab/1 first name"},
		{text: "#1\n#2\n#1\n#3\n", want: "cannot tell"},

		// Headers.
		{text: "a,b\n", want: "cannot tell"},
		{text: "a,b\nx,y\na,b\n", want: "cannot tell"},
		{text: "a,b\nx,y\na,z\n", want: "comma/2"},
		{text: "a,\nb,2\n", want: "comma/2"},
		{text: "a,NA\nb,2\n", want: "comma/2"},
		{text: "a,b\n1,NA\n2,NA\n", want: "comma/2 a+b"},
		{text: "name,2019\nx,1\n", wants: name, want: "comma/2 name+2019"},
		{text: "who,when\nx,2024-01-31\n", want: "comma/2 who+when"},
		{text: ",score\n0,1.5\n1,2.5\n", want: "comma/2 +score"},
		{text: "id,,\n1,2,3\n", want: "comma/3 id++"},
		{text: "#ff0000,1\n#00ff00,2\n", want: "comma/2"},
		{text: "a,b\n1,2,3\n4,5,6\n", want: "comma/2 a+b"},

		// Titles, and bad first rows, which are none.
		{text: "Report\nfor May\nby me\na,b\n1,2\n", want: "comma/2 a+b title title title"},
		{text: "Report 2024\n1,2\n3,4\n", want: "comma/2  title"},
		{text: "Report,,\n1,2,3\n", want: "comma/3 Report++"},
		{text: "# a\n# b\n# c\n1\t2\n", want: "tab/2  title title title"},
		{text: "Exported,2024-01-31\na,b,c\n1,2,3\n", want: "comma/3 a+b+c title"},
		{text: "Pupils by age\nid name age\n1 Ada 19\n", want: "blanks/3 id+name+age title"},
		{text: "All pupils\n1 Ada 19\n2 Bo 20\n", want: "blanks/3  title"},
		{text: "Report, 2024\n1\t2\n3\t4\n", want: "tab/2  title"},
		{text: "1,a\n2\tb\n3\tc\n", want: "tab/2"},
		{text: "# of seats\t5\nengines\t2\n", want: "tab/2"},
		{text: "17\n1,2\n3,4\n", want: "comma/2"},
		{text: "1,2\n1,2,3\n4,5,6\n", want: "comma/3"},
		{text: "1 Ada\n2 Bo 20\n3 Cy 21\n", want: "blanks/3"},
		{text: "x,,\ny,a,1\nx,b,2\n", want: "comma/3"},
		{text: "a,1\nb,2\nname,3\n", wants: name, want: "comma/2"},

		// The rest of a row.
		{text: "Tencent 3\nRed Star 1\n", wants: Wants{Key: Last}, want: "blanks/2before-last"},
		{text: "Tencent 3\nBig Red Star 1\nOld Blue Moon 2\n", wants: Wants{Key: Last}, want: "blanks/2before-last"},
		{text: "name id\nBig Red Star 1\nOld Blue Moon 2\n", wants: Wants{Key: Last}, want: "blanks/2before-last name+id"},
		{text: "name id\nBig Red Star 1\n", wants: Wants{Names: []string{"id"}, KeyName: "id"}, want: "blanks/2before-last name+id"},
		{text: "id city\n5 Hong Kong\n6 New York\n", wants: Wants{Key: 1}, want: "blanks/2after-first id+city"},
		{text: "id name age\n1 Ada 19\n", wants: Wants{Key: 1}, want: "blanks/3 id+name+age"},
		{text: "Cities of China\nid city\n5 Hong Kong\n6 Xian\n", wants: Wants{Key: 1}, want: "blanks/2after-first id+city title"},
		{text: "1 Ada 19\n", wants: Wants{Key: 1, Width: 3}, want: "blanks/3"},
	} {
		if got := sniff(c.text, Options{}, c.wants); got != c.want && (c.want != "cannot tell" || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzSniff(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "sep=;\n", "#\n\"", "t\n\n a b\n1 2 3\n", "\"a\nb\",\t\n"} {
		f.Add(seed, "a", 1)
	}
	f.Fuzz(func(_ *testing.T, text, name string, key int) {
		head, _ := NewSource(strings.NewReader(text), false).Head()
		found, err := Sniff([]Sample{{Head: head}}, Options{Header: Answer(len(name) % 3)}, Wants{Names: []string{name}, Key: key})
		if err == nil && found.Width > 0 {
			read(text, found.Layout, true)
		}
	})
}

func TestDateSpellings(t *testing.T) {
	for text, want := range map[string]bool{
		"31/01/2024": true, "1/2/24": true, "2024/1/31": true, "2024-1-31": true, "31.01.2024": true, "31-Jan-24": true, "Jan 31, 2024": true,
		"31 January 2024": true, "2024年1月31日": true, "1/31/2024 10:00": true,
		"2024-01-31": false, "1.2.3": false, "1.12.10": false, "10.0.0.1": false, "555-12-3456": false, "1,2,2024": false, "May 5": false, "12345678": false,
	} {
		if IsOtherDate([]byte(text)) != want {
			t.Errorf("IsOtherDate(%q) is %t", text, !want)
		}
	}
}
