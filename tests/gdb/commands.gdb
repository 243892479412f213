set print frame-arguments none
set logging file /dev/null
set logging redirect on
set logging enabled on
break look
run
up
set logging enabled off
print hero
print nobody
print done
print number
print refused
print position
print x
print name
print world
print first
