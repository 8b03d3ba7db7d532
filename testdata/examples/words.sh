#!/bin/sh
tr -s " " "\n" | sed "s/$/	1/"
