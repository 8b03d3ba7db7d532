#!/bin/sh
# Runs a mapper or reducer as Hadoop would. If that fails on YARN, the end of the
# task's log goes to hadooprun's scratch folder, as a site may not gather its logs.
program=$1
shift
case $program in
/*) ;;
*) if [ -f "$program" ]; then
	chmod a+x "./$program" 2>/dev/null
	program=$PWD/$program
fi ;;
esac
if [ -z "${LOG_DIRS-}" ] || [ "${stream_non_zero_exit_is_failure-}" = false ]; then
	exec "$program" "$@"
fi
"$program" "$@" && exit
status=$?

logs() {
	echo "$LOG_DIRS" | tr , '\n' | while read -r folder; do cat "$folder/$1"; done 2>/dev/null
}
sleep 1 # while the JVM copies the program's last words into the log
no_heap=$(logs syslog | grep -m 1 -e OutOfMemoryError -e 'Too many bytes before')
# The container has Java and Hadoop's classes, though it may have no hadoop command.
{
	logs stderr | tail -c 8192
	echo "$no_heap"
	echo "subprocess failed with code $status"
} | HADOOP_USER_NAME=${mapreduce_job_user_name-} "${JAVA_HOME-}/bin/java" -Xmx64m -XX:TieredStopAtLevel=1 \
	org.apache.hadoop.fs.FsShell -conf job.xml -D fs.permissions.umask-mode=077 \
	-put - "${relstream_failures-}/${mapreduce_task_attempt_id-}" >/dev/null 2>&1
if [ -n "$no_heap" ] && [ -n "${relstream_supervised-}" ]; then
	exit 16 # statusNoHeap, so that the job is given up before all its attempts are
fi
exit $status
